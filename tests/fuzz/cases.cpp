// The cases reader refuses a file properly, or returns cases that the program's output repeats.
#include <algorithm>
#include <tuple>

#include "fuzz/fuzz.hpp"
#include "reactors/cases_file.hpp"

namespace {

using kinetics::Case;

// With names that are awkward in a table.
kinetics::Mechanism make_mechanism() {
  kinetics::Mechanism mechanism;
  for (const char* name : {"H2", "O2", "N2", "AR", "2-B", "1,2-B", "5", "=F", "'@F", "\"Q"}) {
    mechanism.species.push_back({name, {}, {}});
  }
  return mechanism;
}

bool same(const Case& a, const Case& b) {
  const auto parts = [](const Case& c) {
    const auto& [temperature, pressure, fractions, end_time] = c;
    return std::tie(temperature, pressure, fractions, end_time);
  };
  return parts(a) == parts(b);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const kinetics::Mechanism kMechanism = make_mechanism();
  const std::string path = fuzz::save("in.csv", fuzz::as_text(data, size));
  const auto table = fuzz::unless_refused(path, reactors::open_cases);
  if (!table) return 0;
  fuzz::unless_refused(path, [&](const auto&) { return reactors::read_reference(*table); });
  const auto cases = fuzz::unless_refused(
      path, [&](const auto&) { return reactors::read_cases(*table, kMechanism); });
  if (!cases) return 0;

  const std::string output =
      reactors::results_csv(*table, kMechanism, std::vector<kinetics::Outcome>(cases->size()));
  const std::vector<Case> again =
      reactors::read_cases(reactors::open_cases(fuzz::save("out.csv", output)), kMechanism);
  fuzz::expect(std::equal(cases->begin(), cases->end(), again.begin(), again.end(), same),
               "the output holds the same cases as the input");
  return 0;
}
