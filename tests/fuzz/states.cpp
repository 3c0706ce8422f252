// The states reader refuses a file properly, or returns possible states that the output repeats.
#include <algorithm>
#include <cfloat>
#include <cmath>

#include "fuzz/fuzz.hpp"
#include "reactors/states_file.hpp"

namespace {

// Some names are awkward in a table, and D is also the name of the density.
kinetics::Mechanism mechanism_with_masses() {
  kinetics::Mechanism mechanism;
  double molar_mass = 1;
  for (const char* name : {"H2", "O2", "N2", "AR", "D", "1,2-B", "=F", "\"Q"}) {
    mechanism.species.push_back({name, {}, {}, molar_mass *= 2});
  }
  return mechanism;
}

bool all_within(const std::vector<double>& values, double least, double most) {
  return std::all_of(values.begin(), values.end(),
                     [&](double value) { return value >= least && value <= most; });
}

bool nearly_equal(const std::vector<double>& a, const std::vector<double>& b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(), [](double x, double y) {
    return std::abs(x - y) <= 1e-12 * std::abs(x) + 1e-100;
  });
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const kinetics::Mechanism kMechanism = mechanism_with_masses();
  const auto open = [](const std::string& file) { return reactors::open_states(file, kMechanism); };
  const std::string path = fuzz::save("in.csv", fuzz::as_text(data, size));
  const auto table = fuzz::unless_refused(path, open);
  if (!table) return 0;
  const auto states = fuzz::unless_refused(
      path, [&](const auto&) { return reactors::read_states(*table, kMechanism); });
  if (!states) return 0;
  fuzz::expect(all_within(states->temperature, DBL_TRUE_MIN, DBL_MAX) &&
                   all_within(states->pressure, DBL_MIN, DBL_MAX) &&
                   all_within(states->mass_fractions, -DBL_MAX, DBL_MAX),
               "every state is possible");

  const std::string output = reactors::states_csv(*table, kMechanism, *states,
                                                  std::vector<std::string>(table->rows(), "ok"),
                                                  std::vector<int>(table->rows()));
  // Cancellation among negative fractions loses digits, and so do the ends of a double's range.
  if (!all_within(states->mass_fractions, 0, 1) || !all_within(states->temperature, 1e-50, 1e50) ||
      !all_within(states->pressure, 1e-50, 1e50))
    return 0;
  const reactors::States again =
      reactors::read_states(open(fuzz::save("out.csv", output)), kMechanism);
  fuzz::expect(again.temperature == states->temperature &&
                   nearly_equal(again.pressure, states->pressure) &&
                   nearly_equal(again.mass_fractions, states->mass_fractions),
               "the output holds the same states as the input");
  return 0;
}
