// Calls the chemistry's C interface with cells that a test describes one by one. The harness lays
// out the arrays, and puts them in the memory that the test's parameter names.
#pragma once

#include <sungpu/chemistry.h>

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "common/backend_test.hpp"
#include "common/data.hpp"

namespace tests::chemistry {

using support::check;
using Values = std::vector<double>;

// Where the work runs, and where the caller's arrays lie.
struct Place {
  SUNMemoryType work, arrays;
};

enum class Form { fixed_volume, fixed_pressure, internal_energy, enthalpy, network };
inline const std::vector<Form> kReactorForms{Form::fixed_volume, Form::fixed_pressure};
inline const std::vector<Form> kDensityForms{Form::internal_energy, Form::enthalpy};
inline const std::vector<Form> kGasForms{Form::fixed_volume, Form::fixed_pressure,
                                         Form::internal_energy, Form::enthalpy};
inline const std::vector<SUNGpuMethod> kMethods{SUNGPU_BDF, SUNGPU_RODAS3, SUNGPU_RODAS4,
                                                SUNGPU_RODAS5P};

// One cell's share of every array. An array is left out of the call if its vector is empty.
struct Cell {
  static constexpr int kUnwritten = 99;

  Values species;  // mass fractions, partial densities or concentrations
  double temperature = 0, pressure = 0, energy = 0;
  double dt = 0, step = 0;
  int skip = 0;
  Values species_sources, energy_source, rate_constants, fixed;

  double t_reached = kUnwritten;
  int status = kUnwritten, evaluations = kUnwritten;
};
using Cells = std::vector<Cell>;

// The first compares the bits of the states, and the second those of all outputs too.
testing::AssertionResult same_state(const Cell& a, const Cell& b);
testing::AssertionResult same_results(const Cells& a, const Cells& b);

// An object of the C interface.
class Subject {
 public:
  Subject(SUNGpuChemistry loaded, Place place);

  SUNGpuChemistry get() const { return handle_.get(); }
  int index(const std::string& species) const;
  SUNGpuStatistics statistics() const;
  void set_layout(SUNGpuSparseVectorLayout layout);

  // Returns a cell with mass fractions, from a list of mole fractions such as "H2:2 O2:1".
  Cell mixture(double temperature, double pressure, const std::string& moles, double dt) const;
  // Returns the concentrations of a cell with mass fractions, followed by its temperature.
  Values state_of(const Cell& cell) const;

  // Returns the cells after the call, and sets `code`. Without `common_dt`, each has its own.
  Cells attempt(Form form, Cells cells, std::optional<double> common_dt = {});
  // Does the same, but throws unless every cell succeeds.
  Cells advance(Form form, const Cells& cells, std::optional<double> common_dt = {});

  // These take each cell's state from Cell::species.
  std::vector<Values> rates(const Cells& cells) const;
  std::vector<Values> reaction_rates(const Cells& cells) const;
  int jacobian(const Cells& cells, SUNMatrix matrix) const;

  bool passes_energy = true;  // If not, cells with partial densities start from their temperature.
  int code = 0;
  long heap_allocations_of_call = 0;

 private:
  struct Free {
    void operator()(SUNGpuChemistry c) const { SUNGpuChemistry_Free(&c); }
  };
  std::vector<Values> evaluate(decltype(SUNGpuChemistry_Rates)& function, Cells cells,
                               std::size_t width) const;

  std::unique_ptr<SUNGpuChemistry_, Free> handle_;
  Place place_;
  bool unknown_major_ = false;
};

inline constexpr const char* kHydrogenInAir = "H2:2 O2:1 N2:3.76";

// Returns the first state of h2o2_with_sources.csv, which has 1,100 K, with its sources.
Cell cell_with_sources(Form form);

// Returns different cells of hydrogen and air, whose time steps are short and long by turns.
Cells varied_cells(const Subject& gas, Form form, int count);

// Returns the product of a matrix in either memory and a vector.
Values times(SUNMatrix matrix, const Values& x);

class ChemistryTest : public testing::TestWithParam<Place> {
 protected:
  void SetUp() override {
    if (on_device() && SUNGpuSparse_DeviceAvailable() == 0) {
      lacks_gpu("there is no GPU, or no CUDA in this build");
    }
  }

  static bool on_device() { return GetParam().work == SUNMEMTYPE_DEVICE; }
  SUNContext context() const { return context_.get(); }

  Subject load(const std::string& path, const std::string& phase = "") const;
  Subject load_text(const std::string& text, const std::string& path) const;
  Subject hydrogen() const { return load(carried_file("h2o2.yaml")); }

 private:
  support::Context context_ = support::make_context();
};

// Returns a file of tests/chemistry/data.
inline std::string reference_file(const std::string& name) {
  return project_file("tests/chemistry/data/" + name);
}

inline std::string place_name(const testing::TestParamInfo<Place>& info) {
  if (info.param.work == SUNMEMTYPE_HOST) return "cpu";
  return info.param.arrays == SUNMEMTYPE_HOST ? "cuda_with_host_arrays" : "cuda";
}

#define IN_EVERY_PLACE(Suite)                                                           \
  INSTANTIATE_TEST_SUITE_P(, Suite,                                                     \
                           testing::Values(Place{SUNMEMTYPE_HOST, SUNMEMTYPE_HOST},     \
                                           Place{SUNMEMTYPE_DEVICE, SUNMEMTYPE_DEVICE}, \
                                           Place{SUNMEMTYPE_DEVICE, SUNMEMTYPE_HOST}),  \
                           place_name)

}  // namespace tests::chemistry
