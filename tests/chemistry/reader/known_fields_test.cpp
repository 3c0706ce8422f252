#include <fmt/format.h>

#include "chemistry/reader/reader_fixture.hpp"

namespace tests {
namespace {

TEST_F(Reader, IgnoresAUsersOwnFields) {
  for (const char* field :
       {"source: a table", "date: 1994", "notes: [a, b]", "uncertainty: {f: 2}", "idx: 3"}) {
    EXPECT_EQ(refusal(kValid + "\n  " + field), "accepted") << field;
  }
  EXPECT_EQ(refusal(replaced(kValid, "b: 0", "b: 0, sigma: 0.3")), "accepted");
}

TEST_F(Reader, NamesTheFieldThatAMisspellingMeant) {
  for (const auto& [written, meant] : {std::pair{"efficiences", "efficiencies"},
                                       {"efficiency", "efficiencies"},
                                       {"duplicat", "duplicate"},
                                       {"negative_A", "negative-A"},
                                       {"order", "orders"},
                                       {"tpye", "type"},
                                       {"Default Efficiency", "default-efficiency"}}) {
    EXPECT_THAT(reaction_refusal(fmt::format("2 A + M <=> B,1 + M{}\n  {}: 1", kRate, written)),
                HasSubstr(fmt::format("m.yaml:13: the field '{}' looks like a misspelling of '{}'",
                                      written, meant)));
  }
  EXPECT_THAT(refusal(replaced(kValid, "Ea:", "E:")), HasSubstr("misspelling of 'Ea'"));
  EXPECT_THAT(reaction_refusal("2 A (+M) <=> B,1 (+M)\n  Tore: {}"),
              HasSubstr("misspelling of 'Troe'"));
}

TEST_F(Reader, RefusesTheFieldsOfAnotherRateLaw) {
  for (const char* field : {"Troe", "Tsang", "rate-constants", "colliders", "data"}) {
    EXPECT_THAT(
        refusal(fmt::format("{}\n  {}: []", kValid, field)),
        HasSubstr(fmt::format(
            "m.yaml:13: the field '{}' has no meaning in a reaction of type elementary", field)));
  }
  EXPECT_THAT(refusal(replaced(kValid, "Ea:", "Ea0:")), HasSubstr("'Ea0' has no meaning"));
  EXPECT_THAT(refusal(kValid + "\n  type: Blowers-Masel"), HasSubstr("'Ea' has no meaning"));
}

}  // namespace
}  // namespace tests
