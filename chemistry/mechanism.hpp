// A gas-phase reaction mechanism, in kmol, m, s, K, Pa and J.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace sungpu::kinetics {

inline constexpr double kGasConstant = 8314.46261815324;
inline constexpr double kAtmosphere = 101325;

// A NASA polynomial fit of a species' thermodynamic functions over one range of temperatures. It
// has nine coefficients; a 7-coefficient fit is stored with the first two set to zero.
//
// The entropy constant a[8] is converted from the file's reference pressure to a pressure of R
// pascals, where R is the gas constant. A gas at that pressure has the concentration 1 / T, so
// equilibrium constants follow without any further factor of R or of the pressure.
struct ThermoRange {
  double from;  // the lowest temperature at which this fit is used
  double a[9];  // NOLINT(modernize-avoid-c-arrays): device code reads it
};

struct Species {
  std::string name;
  std::map<std::string, double> elements;  // atom counts, by lower-case element symbol
  std::vector<ThermoRange> thermo;         // by rising temperature
  double molar_mass = 0;                   // kg/kmol
};

// A rate coefficient of the form k = a T^b exp(-activation / T).
struct Arrhenius {
  double a = 0;
  double b = 0;
  double activation = 0;
};

enum class RateLaw {
  linear_burke,
  falloff,
  chemically_activated,
  plog,
  chebyshev,
  three_body,
  elementary
};

enum class Broadening { lindemann, troe, sri, tsang };

struct PlogTerm {
  double pressure;
  Arrhenius rate;
};

// A fit of log10 k as a double Chebyshev series. The rows of `coefficients` belong to the
// polynomials in 1/T, and the columns to those in log P. Both variables are scaled to [-1, 1] over
// the ranges `temperatures` and `pressures`.
struct ChebyshevFit {
  std::array<double, 2> temperatures{}, pressures{};
  std::vector<std::vector<double>> coefficients;
};

// Maps the index of a species to a number: its stoichiometric coefficient, its reaction order or
// its efficiency as a third body.
using Amounts = std::map<int, double>;

// A rate coefficient as a function of the temperature and of one concentration. That is the third
// body's for the laws that have one, and otherwise the total, which gives the pressure.
struct Rate {
  RateLaw law = RateLaw::elementary;
  Arrhenius rate;          // the high-pressure limit, if the rate law has two limits
  Arrhenius low_pressure;  // only for falloff and chemically activated reactions
  Broadening broadening = Broadening::lindemann;
  // Troe's A, T3, T1 and T2; SRI's A to E; or Tsang's A and B.
  std::array<double, 5> broadening_parameters{};
  std::vector<PlogTerm> plog;  // by rising pressure
  ChebyshevFit chebyshev;
  // Blowers and Masel's bond energy w, divided by R. If it is set, rate.activation is that of a
  // thermoneutral reaction. Only elementary and three-body reactions can have it.
  std::optional<double> bond_energy;
};

// A species that Burke's linear mixture rule (LMR-R) treats as a third body of its own.
struct BurkeCollider {
  int species;
  Arrhenius efficiency;  // relative to the reference collider
  int rate;              // its index in Reaction::burke_rates
};

struct Reaction : Rate {
  std::string equation, label;  // the label is the file's `id`, or empty
  std::string source;           // for messages: its equation, file and line
  Amounts reactants, products;  // without the third body
  Amounts orders;               // of the forward rate
  bool reversible = false;
  bool switched_off = false;  // by a rate multiplier of zero

  // The third body's concentration is the sum, over all species, of concentration times efficiency.
  // A species that is not listed in `efficiencies` has `default_efficiency`.
  double default_efficiency = 1;
  Amounts efficiencies;

  // Only for RateLaw::linear_burke. Each rate is a PLOG, Chebyshev or falloff rate in a bath of one
  // pure collider. The first is the reference collider's, which stands for every unlisted species.
  std::vector<Rate> burke_rates;
  std::vector<BurkeCollider> burke_colliders;
};

struct Mechanism {
  // Returns the index of the species with exactly this name. If there is none, it ignores upper and
  // lower case, and returns a species only if exactly one matches.
  std::optional<int> find_species(std::string_view name) const;

  // Finds the end of the species name that begins at index `start` of a text such as "CH4:1 O2:2".
  // Returns the index of the colon after the name, or npos if there is no colon. A name may itself
  // hold colons, as C18:1 does, so the longest name of a known species is taken. If no known
  // species matches, the first colon is returned.
  std::size_t end_of_name(std::string_view composition, std::size_t start) const;

  // Returns normalised mole fractions from text such as "CH4:1 O2:2, N2:7.52". Throws
  // std::invalid_argument if the text is not a valid composition.
  std::vector<double> mole_fractions(std::string_view composition) const;

  std::string phase;
  std::vector<Species> species;
  std::vector<Reaction> reactions;
  std::vector<std::string> files;  // every file that was read for this mechanism
};

// Reads the named ideal-gas phase of a Cantera YAML file, or the file's first phase if `phase` is
// empty. Input that is wrong or not supported causes an exception, whose message gives the file,
// the line and the cause. If `text` is given, it stands for the content of the file `path`.
// Otherwise `path` is sought on Cantera's data path, as are the files that a mechanism refers to.
Mechanism read_mechanism(const std::string& path, const std::string& phase = "",
                         std::optional<std::string_view> text = {});

}  // namespace sungpu::kinetics

// The programs and the tests use this shorter name.
namespace kinetics = sungpu::kinetics;
