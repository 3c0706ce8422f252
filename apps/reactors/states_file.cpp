#include "reactors/states_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numeric>
#include <optional>
#include <set>
#include <string_view>

#include "core/text/text.hpp"

namespace reactors {
namespace {

// How far rounded numbers may be from adding up to 1, or from agreeing with each other. The small
// excess admits a sum such as 0.33 + 0.33 + 0.33, whichever way its last bit falls.
constexpr double kRoundingSlack = 0.01 + 1e-12;

// A number takes at most 25 bytes, so this holds as many as a table may have.
constexpr std::size_t kMostStatesBytes = 1024 * sungpu::kMebibyte;

enum class Quantity {
  temperature,
  pressure,
  density,
  mass_fraction,
  mole_fraction,
  concentration,
  report,  // the status or the evaluations of an earlier output
  other    // the user's own
};

bool is_amount(Quantity quantity) {
  return quantity == Quantity::mass_fraction || quantity == Quantity::mole_fraction ||
         quantity == Quantity::concentration;
}

struct KnownName {
  std::string_view name;
  Quantity quantity;
  std::string_view unit;
  std::string_view output_name;  // one that Cantera reads
};

constexpr std::array<KnownName, 9> kKnownNames{{
    {"T", Quantity::temperature, "K", "T"},
    {"temperature", Quantity::temperature, "K", "temperature"},
    {"P", Quantity::pressure, "Pa", "P"},
    {"p", Quantity::pressure, "Pa", "P"},
    {"pressure", Quantity::pressure, "Pa", "pressure"},
    {"D", Quantity::density, "kg/m3", "D"},
    {"density", Quantity::density, "kg/m3", "density"},
    {"density_mass", Quantity::density, "kg/m3", "density_mass"},
    {"rho", Quantity::density, "kg/m3", "density"},
}};

// Recognises a name such as "T", "Pressure" or "rho (kg/m^3)". The case of a single letter matters,
// because t is usually a time and d a length.
const KnownName* find_known_name(std::string_view heading) {
  const std::size_t bracket = std::min(heading.find_first_of("(["), heading.size());
  const std::string_view name = sungpu::trimmed(heading.substr(0, bracket));
  std::string unit;
  for (const char c : heading.substr(bracket)) {
    if (std::string_view("()[]^ ").find(c) == std::string_view::npos) unit += c;
  }
  for (const KnownName& known : kKnownNames) {
    const bool matches =
        name.size() == 1 ? name == known.name : sungpu::equal_ignoring_case(name, known.name);
    if (matches && (unit.empty() || sungpu::equal_ignoring_case(unit, known.unit))) return &known;
  }
  return nullptr;
}

// Returns the kind of fraction that a name such as Y_H2 or x_H2 announces, or Quantity::other.
Quantity fraction_of_prefix(std::string_view name) {
  const std::string prefix = sungpu::lowercase(name.substr(0, 2));
  return prefix == "y_"   ? Quantity::mass_fraction
         : prefix == "x_" ? Quantity::mole_fraction
                          : Quantity::other;
}

// The meaning of each column of a states file. The constructor refuses a header that does not
// define a state, or that could be understood in two ways.
class StateColumns {
 public:
  struct Column {
    std::string name;
    Quantity quantity = Quantity::other;
    int species = 0;  // only for amounts
  };

  StateColumns(const support::CsvTable& table, const kinetics::Mechanism& mechanism)
      : table_(table), mechanism_(mechanism) {
    for (const std::string& name : table.header()) {
      const KnownName* known = find_known_name(name);
      const bool is_report = name == "status" || name == "evaluations";
      all_.push_back({name, known != nullptr ? known->quantity
                            : is_report      ? Quantity::report
                                             : Quantity::other});
    }
    if (count(Quantity::temperature) == 0) {
      table.fail_at_header("the header has no column T, in upper case, for the temperature in K");
    }
    find_fractions();
    const std::size_t masses = count(Quantity::mass_fraction);
    const std::size_t moles = count(Quantity::mole_fraction);
    if (masses + moles == 0) {
      find_concentrations();
    } else {
      basis_ = masses >= moles ? Quantity::mass_fraction : Quantity::mole_fraction;
      if (!has_pressure_or_density()) {
        table.fail_at_header(
            "the header has neither P for the pressure in Pa nor D, in upper case, for the density "
            "in kg/m^3");
      }
    }
    refuse_repeats();
  }

  const std::vector<Column>& all() const { return all_; }

  // The kind of amount from which the composition is read.
  Quantity basis() const { return basis_; }

  std::size_t count(Quantity quantity) const {
    return std::count_if(all_.begin(), all_.end(),
                         [&](const Column& column) { return column.quantity == quantity; });
  }

 private:
  bool has_pressure_or_density() const {
    return count(Quantity::pressure) + count(Quantity::density) > 0;
  }

  // A name such as x_c or y_wall is more often a position than a fraction. So a lower-case prefix
  // counts only if no column has an upper-case one, and if some species has that very prefix.
  void find_fractions() {
    std::set<char> letters;
    for (const Column& column : all_) {
      if (fraction_of_prefix(column.name) == Quantity::other) continue;
      const char letter = column.name[0];
      if (letter == 'X' || letter == 'Y' || mechanism_.find_species(column.name.substr(2))) {
        letters.insert(letter);
      }
    }
    if (letters.count('X') + letters.count('Y') > 0) letters = {'X', 'Y'};
    for (Column& column : all_) {
      const Quantity fraction = fraction_of_prefix(column.name);
      if (fraction == Quantity::other || letters.count(column.name[0]) == 0) continue;
      assign_species(column, fraction, column.name.substr(2), "");
    }
  }

  // A bare name does not show whether it is an unknown species or a column of the user's. It is
  // taken for a species if it is on the same side of T as a known one.
  void find_concentrations() {
    std::set<std::string_view> names;
    for (const kinetics::Species& species : mechanism_.species) names.insert(species.name);
    std::array<std::vector<Column*>, 2> sides;
    std::array<bool, 2> has_species{};
    std::size_t side = 0;
    for (Column& column : all_) {
      if (column.quantity == Quantity::temperature) {
        side = 1;
      } else if (names.count(column.name) > 0) {
        has_species[side] = true;
        column.quantity = Quantity::other;  // D may be deuterium, and P phosphorus
      }
      if (column.quantity == Quantity::other && !column.name.empty())
        sides[side].push_back(&column);
    }
    if (!has_species[0] && !has_species[1]) {
      table_.fail_at_header(
          "the header has no species; name a column Y_name for a mass fraction, or X_name for a "
          "mole fraction");
    }
    if (has_pressure_or_density()) {
      table_.fail_at_header(
          "the species' columns could hold mass or mole fractions; put Y_ or X_ before each name");
    }
    for (side = 0; side < sides.size(); ++side) {
      if (!has_species[side]) continue;
      for (Column* column : sides[side]) {
        assign_species(*column, Quantity::concentration, column->name,
                       "; among concentrations, other columns go on the other side of T");
      }
    }
  }

  void assign_species(Column& column, Quantity quantity, const std::string& name,
                      std::string_view advice) const {
    const std::optional<int> species = mechanism_.find_species(name);
    if (!species) {
      table_.fail_at_header(
          fmt::format("column {}: the mechanism has no species '{}'{}", column.name, name, advice));
    }
    column.quantity = quantity;
    column.species = *species;
  }

  void refuse_repeats() const {
    std::map<std::pair<Quantity, int>, std::string_view> seen;
    for (const Column& column : all_) {
      if (column.quantity == Quantity::other || column.quantity == Quantity::report) continue;
      const auto [first, is_new] = seen.try_emplace({column.quantity, column.species}, column.name);
      if (is_new) continue;
      table_.fail_at_header(fmt::format("the columns {} and {} mean the same; remove one of them",
                                        first->second, column.name));
    }
  }

  const support::CsvTable& table_;
  const kinetics::Mechanism& mechanism_;
  std::vector<Column> all_;
  Quantity basis_ = Quantity::concentration;
};

// One cell's ideal gas, which gives its state as any of the file's quantities.
class CellGas {
 public:
  CellGas(const kinetics::Mechanism& mechanism, const States& states, std::size_t cell)
      : species_(mechanism.species),
        temperature_(states.temperature[cell]),
        pressure_(states.pressure[cell]),
        mass_fractions_(&states.mass_fractions[cell * species_.size()]) {
    for (std::size_t k = 0; k < species_.size(); ++k) moles_per_mass_ += moles_per_mass_of(k);
  }

  double value(Quantity quantity, std::size_t species = 0) const {
    switch (quantity) {
      case Quantity::temperature: return temperature_;
      case Quantity::pressure: return pressure_;
      case Quantity::density: return density();
      case Quantity::mass_fraction: return mass_fractions_[species];
      case Quantity::mole_fraction: return moles_per_mass_of(species) / moles_per_mass_;
      default: return moles_per_mass_of(species) * density();
    }
  }

 private:
  double moles_per_mass_of(std::size_t k) const {
    return mass_fractions_[k] / species_[k].molar_mass;
  }
  double density() const {
    return pressure_ / (kinetics::kGasConstant * temperature_ * moles_per_mass_);
  }

  const std::vector<kinetics::Species>& species_;
  double temperature_, pressure_;
  const double* mass_fractions_;
  double moles_per_mass_ = 0;  // kmol/kg
};

// Turns the rows of a table into states, one after another.
class StateReader {
 public:
  StateReader(const support::CsvTable& table, const kinetics::Mechanism& mechanism,
              const StateColumns& columns)
      : table_(table), mechanism_(mechanism), columns_(columns) {}

  // Appends the state in `row` to those of the rows before it, and returns the sum of its amounts.
  double append(std::size_t row, States& states) const {
    const Row given = read(row);
    const double sum = checked_sum(row, given.amounts);

    double moles = 0, mass = 0;
    std::vector<double> masses = given.amounts;
    for (std::size_t k = 0; k < masses.size(); ++k) {
      const double molar_mass = mechanism_.species[k].molar_mass;
      if (columns_.basis() != Quantity::mass_fraction) masses[k] *= molar_mass;
      mass += masses[k];
      moles += masses[k] / molar_mass;
    }
    if (!(mass > 0 && moles > 0)) {
      table_.fail(row, "the negative amounts leave the mixture without a positive molar mass");
    }
    for (const double part : masses) states.mass_fractions.push_back(part / mass);

    const double molar_density = given.density ? *given.density * (moles / mass) : moles;
    states.temperature.push_back(given.temperature);
    states.pressure.push_back(
        given.pressure.value_or(molar_density * kinetics::kGasConstant * given.temperature));
    check_state(row, given, CellGas(mechanism_, states, row));
    return sum;
  }

 private:
  struct Row {
    double temperature = 0;
    std::optional<double> pressure, density;
    std::vector<double> amounts;  // of every species, in the columns' basis
    std::vector<std::pair<const StateColumns::Column*, double>> other_fractions;
  };

  Row read(std::size_t row) const {
    Row given;
    given.amounts.resize(mechanism_.species.size());
    for (const StateColumns::Column& column : columns_.all()) {
      if (column.quantity == Quantity::other || column.quantity == Quantity::report) continue;
      const double value = table_.number(row, column.name);
      if (column.quantity == columns_.basis()) {
        given.amounts[column.species] = value;
      } else if (is_amount(column.quantity)) {
        given.other_fractions.emplace_back(&column, value);
      } else if (value <= 0) {
        table_.fail(row, fmt::format("{} is {:g} {}, but must be positive", column.name, value,
                                     find_known_name(column.name)->unit));
      }
      if (column.quantity == Quantity::temperature) given.temperature = value;
      if (column.quantity == Quantity::pressure) given.pressure = value;
      if (column.quantity == Quantity::density) given.density = value;
    }
    return given;
  }

  double checked_sum(std::size_t row, const std::vector<double>& amounts) const {
    const Quantity basis = columns_.basis();
    const char* kind = basis == Quantity::mass_fraction   ? "mass fractions"
                       : basis == Quantity::mole_fraction ? "mole fractions"
                                                          : "concentrations";
    const double sum = std::accumulate(amounts.begin(), amounts.end(), 0.0);
    if (basis == Quantity::concentration) {
      if (!(sum > 0 && std::isfinite(sum))) {
        table_.fail(row, fmt::format("the {} add up to {:g} kmol/m^3", kind, sum));
      }
    } else if (!(std::abs(sum - 1) <= kRoundingSlack)) {
      table_.fail(row,
                  fmt::format("the {} add up to {:g}, but must be within 0.01 of 1{}", kind, sum,
                              std::abs(sum - 100) <= 1 ? "; divide percentages by 100" : ""));
    }
    double negative = 0;
    for (const double amount : amounts) negative += std::min(amount, 0.0);
    if (-negative > kRoundingSlack * sum) {
      const auto lowest = std::min_element(amounts.begin(), amounts.end());
      table_.fail(
          row, fmt::format("the negative {} exceed 0.01 of the mixture; that of {} is {:g}", kind,
                           mechanism_.species[lowest - amounts.begin()].name, *lowest));
    }
    return sum;
  }

  // Refuses a state that a double cannot hold, or that contradicts the row's redundant columns.
  void check_state(std::size_t row, const Row& given, const CellGas& gas) const {
    const double pressure = gas.value(Quantity::pressure), density = gas.value(Quantity::density);
    if (!std::isnormal(pressure) || !std::isnormal(density)) {
      table_.fail(row, fmt::format("the state is out of range, with {:g} Pa and {:g} kg/m^3",
                                   pressure, density));
    }
    if (given.density && std::abs(*given.density / density - 1) > kRoundingSlack) {
      table_.fail(row, fmt::format("the density is {:g} kg/m^3, but the pressure of {:g} Pa gives "
                                   "{:g} kg/m^3; remove the column that is wrong",
                                   *given.density, pressure, density));
    }
    for (const auto& [column, fraction] : given.other_fractions) {
      const double implied = gas.value(column->quantity, column->species);
      if (std::abs(fraction - implied) <= kRoundingSlack) continue;
      table_.fail(row, fmt::format("{} is {:g}, but the other kind of fractions gives {:g}; keep "
                                   "either the X_ or the Y_ columns",
                                   column->name, fraction, implied));
    }
  }

  const support::CsvTable& table_;
  const kinetics::Mechanism& mechanism_;
  const StateColumns& columns_;
};

struct OutputColumn {
  std::string name;
  Quantity quantity;
  std::size_t index;  // the species of an amount, or the input's column for Quantity::other
};

// Returns the output's columns before `status` and `evaluations`. They keep the input's order, and
// the first column of each kind of amount stands for all species. Unnamed columns are dropped if
// they are empty, and otherwise go first: after a whole number they would look like its decimals.
std::vector<OutputColumn> output_columns(const support::CsvTable& table,
                                         const kinetics::Mechanism& mechanism,
                                         const StateColumns& input) {
  const auto is_empty = [&](std::size_t k) {
    for (std::size_t row = 0; row < table.rows(); ++row) {
      if (!table.fields(row)[k].empty()) return false;
    }
    return true;
  };
  std::vector<OutputColumn> columns;
  std::set<Quantity> written;
  for (std::size_t k = 0; k < input.all().size(); ++k) {
    const std::string& name = input.all()[k].name;
    const Quantity quantity = input.all()[k].quantity;
    if (quantity == Quantity::other) {
      if (!name.empty() || !is_empty(k)) columns.push_back({name, quantity, k});
    } else if (is_amount(quantity)) {
      if (!written.insert(quantity).second) continue;
      const char* prefix = quantity == Quantity::mass_fraction   ? "Y_"
                           : quantity == Quantity::mole_fraction ? "X_"
                                                                 : "";
      for (std::size_t species = 0; species < mechanism.species.size(); ++species) {
        columns.push_back({prefix + mechanism.species[species].name, quantity, species});
      }
    } else if (quantity != Quantity::report) {
      columns.push_back({std::string(find_known_name(name)->output_name), quantity, 0});
    }
  }
  std::stable_partition(columns.begin(), columns.end(),
                        [](const OutputColumn& column) { return column.name.empty(); });
  return columns;
}

}  // namespace

support::CsvTable open_states(const std::string& path, const kinetics::Mechanism& mechanism) {
  std::set<std::string> species;
  for (const kinetics::Species& one : mechanism.species)
    species.insert(sungpu::lowercase(one.name));
  const auto is_read = [&](const std::string& name) {
    return find_known_name(name) != nullptr || fraction_of_prefix(name) != Quantity::other ||
           species.count(sungpu::lowercase(name)) > 0;
  };
  return {path, is_read, kMostStatesBytes};
}

States read_states(const support::CsvTable& table, const kinetics::Mechanism& mechanism) {
  const StateColumns columns(table, mechanism);
  if (table.rows() == 0) table.fail_at_header("no cells follow the header");

  // The output has a column for every species, so it can be far larger than the input. It is
  // better to refuse it now than to compute a file that cannot be read again.
  const std::size_t width = output_columns(table, mechanism, columns).size() + 2;
  const std::size_t most_rows = support::CsvTable::kMostSeparators / width;  // with the header
  if (table.rows() >= most_rows) {
    table.fail_at_header(
        fmt::format("the output's {} columns would exceed the limit of {} fields; split the {} "
                    "cells into files "
                    "of fewer than {}",
                    width, support::CsvTable::kMostSeparators, table.rows(), most_rows));
  }

  States states;
  states.mass_fractions.reserve(table.rows() * mechanism.species.size());
  const StateReader reader(table, mechanism, columns);
  bool all_add_up_to_one = true;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    if (std::abs(reader.append(row, states) - 1) > kRoundingSlack) all_add_up_to_one = false;
  }
  // Fractions that lack their prefix and their pressure would otherwise pass for a dense gas. Only
  // in the program's own output is such a sum known to be a coincidence.
  if (columns.basis() == Quantity::concentration && all_add_up_to_one &&
      columns.count(Quantity::report) < 2) {
    table.fail_at_header(
        "bare species names stand for concentrations, but these add up to 1 like fractions; put Y_ "
        "or X_ before each name, and add a column P");
  }
  return states;
}

std::string states_csv(const support::CsvTable& table, const kinetics::Mechanism& mechanism,
                       const States& advanced, const std::vector<std::string>& status,
                       const std::vector<int>& evaluations) {
  const std::vector<OutputColumn> columns =
      output_columns(table, mechanism, StateColumns(table, mechanism));
  std::vector<std::string> fields(columns.size());
  for (std::size_t k = 0; k < columns.size(); ++k) fields[k] = columns[k].name;
  fields.insert(fields.end(), {"status", "evaluations"});
  std::string text = support::csv_row(fields);

  for (std::size_t row = 0; row < table.rows(); ++row) {
    const CellGas gas(mechanism, advanced, row);
    for (std::size_t k = 0; k < columns.size(); ++k) {
      const OutputColumn& column = columns[k];
      fields[k] = column.quantity == Quantity::other
                      ? table.fields(row)[column.index]
                      : sungpu::shortest_numeral(gas.value(column.quantity, column.index));
    }
    fields[columns.size()] = sungpu::on_one_line(status[row]);
    fields.back() = std::to_string(evaluations[row]);
    text += support::csv_row(fields);
  }
  return text;
}

}  // namespace reactors
