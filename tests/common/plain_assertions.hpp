// GoogleTest's assertions as the static analyser sees them; only scripts/lint includes this.
//
// Each real assertion splits every path of the analysis into several, one for each way to print a
// failure, so the analyser runs out of steps a few assertions into a test. These replacements
// evaluate the same arguments on a single path.
#pragma once
#pragma GCC system_header

#include <gmock/gmock.h>

#include <type_traits>

namespace plain_assertions {

// These functions are never defined, so that the analyser assumes nothing about them.
void take_number(long double value);
void take_address(const volatile void* address);
bool unknown();

// A number is passed by value, so that the analyser reports it if it is uninitialised.
template <class T>
void use(const T& value) {
  if constexpr (std::is_arithmetic_v<T>) {
    take_number(value);
  } else if constexpr (std::is_object_v<T>) {
    take_address(&value);
  }
}

struct Message {
  template <class T>
  const Message& operator<<(const T& part) const {
    use(part);
    return *this;
  }
  const Message& operator<<(std::ostream& (*manipulator)(std::ostream&)) const;
};

template <class... Arguments>
Message expect(const Arguments&... arguments) {
  (use(arguments), ...);
  return {};
}

// Assigning a Message to a Leave gives void, so that a failed assertion can return from the test.
struct Leave {
  void operator=(const Message&) const {}
};

}  // namespace plain_assertions

#define PLAIN_EXPECT(...) ::plain_assertions::expect(__VA_ARGS__)
#define PLAIN_ASSERT(...)                                         \
  GTEST_AMBIGUOUS_ELSE_BLOCKER_                                   \
  if (PLAIN_EXPECT(__VA_ARGS__), ::plain_assertions::unknown()) { \
  } else                                                          \
    return ::plain_assertions::Leave() = ::plain_assertions::Message()

// GoogleTest defines all its comparisons in terms of the first four of these macros.
#undef EXPECT_PRED_FORMAT2
#define EXPECT_PRED_FORMAT2(predicate, a, b) PLAIN_EXPECT(a, b)
#undef EXPECT_PRED_FORMAT3
#define EXPECT_PRED_FORMAT3(predicate, a, b, c) PLAIN_EXPECT(a, b, c)
#undef ASSERT_PRED_FORMAT2
#define ASSERT_PRED_FORMAT2(predicate, a, b) PLAIN_ASSERT(a, b)
#undef ASSERT_PRED_FORMAT3
#define ASSERT_PRED_FORMAT3(predicate, a, b, c) PLAIN_ASSERT(a, b, c)
#undef EXPECT_THAT
#define EXPECT_THAT(value, matcher) PLAIN_EXPECT(value, matcher)
#undef EXPECT_TRUE
#define EXPECT_TRUE(condition) PLAIN_EXPECT(condition)
#undef EXPECT_FALSE
#define EXPECT_FALSE(condition) PLAIN_EXPECT(condition)
#undef SCOPED_TRACE
#define SCOPED_TRACE(message) PLAIN_EXPECT(message)
