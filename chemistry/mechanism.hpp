// A gas-phase reaction mechanism, in kmol, m, s, K, Pa and J.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace kinetics {

inline constexpr double kGasConstant = 8314.46261815324;
inline constexpr double kAtmosphere = 101325;

// A NASA 9-coefficient fit, of which the 7-coefficient one is a special case. The entropy is
// shifted from the reference pressure to a pressure of R pascals, at which the concentration is 1 /
// T.
struct ThermoRange {
  double from;  // the lowest temperature at which it is used
  double a[9];  // NOLINT(modernize-avoid-c-arrays): device code reads it
};

struct Species {
  std::string name;
  std::map<std::string, double> elements;  // by lower-case symbol
  std::vector<ThermoRange> thermo;         // by rising temperature
};

// k = a T^b exp(-activation / T)
struct Arrhenius {
  double a = 0;
  double b = 0;
  double activation = 0;
};

enum class RateLaw { falloff, chemically_activated, plog, chebyshev, three_body, elementary };

enum class Broadening { lindemann, troe, sri };

struct PlogTerm {
  double pressure;
  Arrhenius rate;
};

// log10 k as a double series in reduced 1/T (the rows) and log P (the columns).
struct ChebyshevFit {
  std::array<double, 2> temperatures{}, pressures{};
  std::vector<std::vector<double>> coefficients;
};

// Maps the index of a species to a coefficient, an order or an efficiency.
using Amounts = std::map<int, double>;

struct Reaction {
  std::string source;           // for messages: its equation, file and line
  Amounts reactants, products;  // without the third body
  Amounts orders;               // of the forward rate
  bool reversible = false;

  RateLaw law = RateLaw::elementary;
  Arrhenius rate;          // the high-pressure limit, where there are two
  Arrhenius low_pressure;  // falloff and chemically activated
  Broadening broadening = Broadening::lindemann;
  std::array<double, 5> broadening_parameters{};  // Troe's A, T3, T1, T2, or SRI's A to E
  std::vector<PlogTerm> plog;                     // by rising pressure
  ChebyshevFit chebyshev;

  // The third body's concentration is the sum of c times efficiency.
  double default_efficiency = 1;
  Amounts efficiencies;
};

struct Mechanism {
  // Returns the species with exactly this name or, failing that, the only one whose name differs
  // just in case.
  std::optional<int> find_species(std::string_view name) const;

  // Returns the position of the colon after the name at `start`, or npos. A name may hold colons,
  // as C18:1 does, so this is the last colon that ends a species' name or, failing that, the first.
  std::size_t end_of_name(std::string_view composition, std::size_t start) const;

  // Returns normalised mole fractions from text such as "CH4:1 O2:2, N2:7.52". Throws
  // std::invalid_argument.
  std::vector<double> mole_fractions(std::string_view composition) const;

  std::string phase;
  std::vector<Species> species;
  std::vector<Reaction> reactions;
  std::vector<std::string> files;  // every file that was read for this mechanism
};

// Reads an ideal-gas phase of a Cantera YAML file, by default its first. Whatever is wrong or not
// supported is refused with file, line and cause.
Mechanism read_mechanism(const std::string& path, const std::string& phase = "");

}  // namespace kinetics
