#include "chemistry/api/harness.hpp"

#include <cmath>
#include <cstring>
#include <functional>
#include <sstream>
#include <stdexcept>

#include "core/buffer.hpp"
#include "integrator/harness/heap.hpp"
#include "support/csv.hpp"

namespace tests::chemistry {
namespace {

// Gathers members of the cells into arrays in one memory, and later copies them back.
class GatheredArrays {
 public:
  GatheredArrays(Cells& cells, SUNMemoryType memory, bool unknown_major)
      : cells_(cells),
        executor_(sungpu::make_executor(memory, nullptr, nullptr)),
        unknown_major_(unknown_major) {}

  template <class T>
  T* of(T Cell::*member) {
    return gather<T>(1, [member](Cell& cell) { return &(cell.*member); });
  }
  double* of(Values Cell::*member) {
    return gather<double>((cells_.front().*member).size(),
                          [member](Cell& cell) { return (cell.*member).data(); });
  }

  void copy_back() const {
    for (const auto& copy : copies_back_) copy();
  }

 private:
  template <class T>
  T* gather(std::size_t width, const std::function<T*(Cell&)>& values_of_cell) {
    if (width == 0) return nullptr;
    std::vector<T*> homes(cells_.size() * width);
    std::vector<T> values(homes.size());
    for (std::size_t cell = 0; cell < cells_.size(); ++cell) {
      for (std::size_t j = 0; j < width; ++j) {
        const std::size_t at = unknown_major_ ? j * cells_.size() + cell : cell * width + j;
        homes[at] = values_of_cell(cells_[cell]) + j;
        values[at] = *homes[at];
      }
    }
    const auto array = std::make_shared<sungpu::Buffer<T>>(sungpu::buffer_of(executor_, values));
    copies_back_.emplace_back([array, homes] {
      std::vector<T> results(homes.size());
      array->download(results.data());
      for (std::size_t at = 0; at < homes.size(); ++at) *homes[at] = results[at];
    });
    return array->data();
  }

  Cells& cells_;
  std::shared_ptr<sungpu::Executor> executor_;
  bool unknown_major_;
  std::vector<std::function<void()>> copies_back_;
};

testing::AssertionResult same_values(const Values& a, const Values& b) {
  if (a.size() == b.size() && std::memcmp(a.data(), b.data(), a.size() * sizeof(double)) == 0) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure()
         << testing::PrintToString(a) << " differs from " << testing::PrintToString(b);
}

Values state_values(const Cell& cell) {
  Values all = cell.species;
  all.insert(all.end(), {cell.temperature, cell.pressure, cell.energy});
  return all;
}

Values result_values(const Cell& cell) {
  Values all = state_values(cell);
  all.insert(all.end(), {cell.step, cell.t_reached, 1.0 * cell.status, 1.0 * cell.evaluations});
  return all;
}

}  // namespace

testing::AssertionResult same_state(const Cell& a, const Cell& b) {
  return same_values(state_values(a), state_values(b));
}

testing::AssertionResult same_results(const Cells& a, const Cells& b) {
  for (std::size_t cell = 0; cell < std::max(a.size(), b.size()); ++cell) {
    auto same = same_values(result_values(a.at(cell)), result_values(b.at(cell)));
    if (!same) return same << " in cell " << cell;
  }
  return testing::AssertionSuccess();
}

Subject::Subject(SUNGpuChemistry loaded, Place place) : handle_(loaded), place_(place) {
  if (loaded == nullptr) throw std::runtime_error(last_error());
  if (place.arrays != place.work) check(SUNGpuChemistry_SetArrayMemory(loaded, place.arrays));
}

int Subject::index(const std::string& species) const {
  const int found = SUNGpuChemistry_SpeciesIndex(get(), species.c_str());
  if (found < 0) throw std::runtime_error(last_error());
  return found;
}

SUNGpuStatistics Subject::statistics() const {
  SUNGpuStatistics result{};
  check(SUNGpuChemistry_GetStatistics(get(), &result));
  return result;
}

void Subject::set_layout(SUNGpuSparseVectorLayout layout) {
  check(SUNGpuChemistry_SetLayout(get(), layout));
  unknown_major_ = layout == SUNGPUSPARSE_UNKNOWN_MAJOR;
}

Cell Subject::mixture(double temperature, double pressure, const std::string& moles,
                      double dt) const {
  Cell cell;
  cell.temperature = temperature;
  cell.pressure = pressure;
  cell.dt = dt;
  cell.species.resize(SUNGpuChemistry_SpeciesCount(get()));
  double mass = 0;
  std::istringstream list(moles);
  for (std::string item; list >> item;) {
    const std::size_t colon = item.rfind(':');
    const int k = index(item.substr(0, colon));
    cell.species[k] = std::stod(item.substr(colon + 1)) * SUNGpuChemistry_MolarMass(get(), k);
    mass += cell.species[k];
  }
  for (double& fraction : cell.species) fraction /= mass;
  return cell;
}

Values Subject::state_of(const Cell& cell) const {
  constexpr double kMolarGasConstant = 8314.46261815324;
  Values state = cell.species;
  double moles = 0;
  int k = 0;
  for (double& amount : state) {
    amount /= SUNGpuChemistry_MolarMass(get(), k++);
    moles += amount;
  }
  for (double& amount : state) {
    amount *= cell.pressure / (kMolarGasConstant * cell.temperature * moles);
  }
  state.push_back(cell.temperature);
  return state;
}

Cells Subject::attempt(Form form, Cells cells, std::optional<double> common_dt) {
  GatheredArrays arrays(cells, place_.arrays, unknown_major_);
  SUNGpuChemistryPerCell per_cell{};
  per_cell.dt = common_dt ? nullptr : arrays.of(&Cell::dt);
  per_cell.step = arrays.of(&Cell::step);
  per_cell.t_reached = arrays.of(&Cell::t_reached);
  per_cell.status = arrays.of(&Cell::status);
  per_cell.evaluations = arrays.of(&Cell::evaluations);
  per_cell.skip = arrays.of(&Cell::skip);
  per_cell.species_sources = arrays.of(&Cell::species_sources);
  per_cell.energy_source = arrays.of(&Cell::energy_source);
  const SUNGpuNetworkConstants constants{arrays.of(&Cell::rate_constants), arrays.of(&Cell::fixed)};
  double* species = arrays.of(&Cell::species);
  double* temperature = arrays.of(&Cell::temperature);
  double* pressure = arrays.of(&Cell::pressure);
  double* energy = passes_energy ? arrays.of(&Cell::energy) : nullptr;
  const auto count = static_cast<sunindextype>(cells.size());
  const double dt = common_dt.value_or(0);

  const long before = heap_allocations();
  if (form == Form::network) {
    code = SUNGpuChemistry_AdvanceNetwork(get(), count, species, &constants, dt, &per_cell);
  } else if (form == Form::internal_energy || form == Form::enthalpy) {
    const SUNGpuEnergy kind = form == Form::enthalpy ? SUNGPU_ENTHALPY : SUNGPU_INTERNAL_ENERGY;
    code = SUNGpuChemistry_AdvanceDensities(get(), kind, count, species, energy, temperature, dt,
                                            &per_cell);
  } else {
    const SUNGpuReactor reactor =
        form == Form::fixed_pressure ? SUNGPU_CONSTANT_PRESSURE : SUNGPU_CONSTANT_VOLUME;
    code = SUNGpuChemistry_Advance(get(), reactor, count, temperature, pressure, species, dt,
                                   &per_cell);
  }
  heap_allocations_of_call = heap_allocations() - before;
  arrays.copy_back();
  return cells;
}

Cells Subject::advance(Form form, const Cells& cells, std::optional<double> common_dt) {
  Cells results = attempt(form, cells, common_dt);
  for (std::size_t cell = 0; code >= 0 && cell < results.size(); ++cell) {
    if (results[cell].status == 0) continue;
    throw std::runtime_error("cell " + std::to_string(cell) + ": " +
                             SUNGpuChemistry_StatusText(results[cell].status));
  }
  check(code);
  return results;
}

std::vector<Values> Subject::evaluate(decltype(SUNGpuChemistry_Rates)& function, Cells cells,
                                      std::size_t width) const {
  Cells outputs(cells.size());
  for (Cell& output : outputs) output.species.assign(width, NAN);
  GatheredArrays in(cells, place_.arrays, unknown_major_);
  GatheredArrays out(outputs, place_.arrays, unknown_major_);
  const SUNGpuNetworkConstants constants{in.of(&Cell::rate_constants), in.of(&Cell::fixed)};
  check(function(get(), static_cast<sunindextype>(cells.size()), in.of(&Cell::species),
                 SUNGpuChemistry_IsNetwork(get()) == 1 ? &constants : nullptr,
                 out.of(&Cell::species)));
  out.copy_back();
  std::vector<Values> results;
  results.reserve(outputs.size());
  for (const Cell& output : outputs) results.push_back(output.species);
  return results;
}

std::vector<Values> Subject::rates(const Cells& cells) const {
  return evaluate(SUNGpuChemistry_Rates, cells, cells.front().species.size());
}

std::vector<Values> Subject::reaction_rates(const Cells& cells) const {
  return evaluate(SUNGpuChemistry_ReactionRates, cells, SUNGpuChemistry_ReactionCount(get()));
}

int Subject::jacobian(const Cells& cells, SUNMatrix matrix) const {
  Cells inputs = cells;
  GatheredArrays in(inputs, place_.arrays, unknown_major_);
  const SUNGpuNetworkConstants constants{in.of(&Cell::rate_constants), in.of(&Cell::fixed)};
  return SUNGpuChemistry_Jacobian(get(), in.of(&Cell::species),
                                  SUNGpuChemistry_IsNetwork(get()) == 1 ? &constants : nullptr,
                                  matrix);
}

Subject ChemistryTest::load(const std::string& path, const std::string& phase) const {
  return {SUNGpuChemistry_Load(path.c_str(), phase.empty() ? nullptr : phase.c_str(),
                               GetParam().work, context()),
          GetParam()};
}

Subject ChemistryTest::load_text(const std::string& text, const std::string& path) const {
  return {SUNGpuChemistry_LoadText(text.c_str(), path.c_str(), nullptr, GetParam().work, context()),
          GetParam()};
}

Values times(SUNMatrix matrix, const Values& x) {
  const support::Vector product = support::make_host_vector(Values(x.size(), NAN), matrix->sunctx);
  check(SUNMatMatvec(matrix, support::make_host_vector(x, matrix->sunctx).get(), product.get()));
  return values_of(product.get());
}

Cell cell_with_sources(Form form) {
  const support::CsvTable table(reference_file("h2o2_with_sources.csv"));
  const std::string column = form == Form::enthalpy ? "enthalpy_start" : "internal_energy_start";
  const std::size_t species = table.rows() - 2;
  Cell cell;
  for (std::size_t k = 0; k < species; ++k) {
    cell.species.push_back(table.number(k, column));
    cell.species_sources.push_back(table.number(k, "source"));
  }
  cell.energy = table.number(species, column);
  cell.energy_source = {table.number(species, "source")};
  cell.dt = 2e-4;
  return cell;
}

Cells varied_cells(const Subject& gas, Form form, int count) {
  const bool has_densities = form == Form::internal_energy || form == Form::enthalpy;
  Cells cells(count,
              has_densities ? cell_with_sources(form) : gas.mixture(1100, 2e5, kHydrogenInAir, 0));
  for (int k = 0; k < count; ++k) {
    const double share = 1.0 * k / count;
    cells[k].dt = (k % 2 == 0 ? 1e-5 : 1.1e-3) * (1 + share);
    cells[k].temperature *= 1 - 0.15 * share;
    cells[k].energy *= 1 - 0.15 * share;
    for (double& source : cells[k].species_sources) source *= share;
    for (double& source : cells[k].energy_source) source *= share;
  }
  return cells;
}

}  // namespace tests::chemistry
