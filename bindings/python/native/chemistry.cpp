// A mechanism of the chemistry library, on one back end.
#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>
#include <sungpu/chemistry.h>

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "chemistry/reader/data_path.hpp"
#include "native/support.hpp"

namespace sungpu::python {
namespace {

// A path is whatever bytes the file system has.
std::string path_of(const nb::bytes& bytes) { return {bytes.c_str(), bytes.size()}; }

class Chemistry {
 public:
  Chemistry(const nb::bytes& path, const std::optional<std::string>& phase, int device)
      : place_(device) {
    place_.run([&, name = path_of(path)] {
      handle_.reset(check(SUNGpuChemistry_Load(name.c_str(), phase ? phase->c_str() : nullptr,
                                               place_.memory(), nullptr)));
    });
  }

  bool is_network() const { return SUNGpuChemistry_IsNetwork(get()) == 1; }
  int fixed_count() const { return SUNGpuChemistry_FixedCount(get()); }

  std::vector<const char*> species() const {
    return list(SUNGpuChemistry_SpeciesCount(get()) + fixed_count(), SUNGpuChemistry_SpeciesName);
  }
  std::vector<double> molar_masses() const {
    return list(SUNGpuChemistry_SpeciesCount(get()), SUNGpuChemistry_MolarMass);
  }
  std::vector<const char*> equations() const {
    return list(SUNGpuChemistry_ReactionCount(get()), SUNGpuChemistry_ReactionEquation);
  }
  std::vector<const char*> labels() const {
    return list(SUNGpuChemistry_ReactionCount(get()), SUNGpuChemistry_ReactionLabel);
  }

  void set_stream(Address stream, nb::object owner) {
    const nb::object previous = place_.move_to(stream, std::move(owner));
    check(SUNGpuChemistry_SetStream(get(), at<void>(stream)));
  }

  // `atol` has one value for all species, of which 0 stands for the default, or one for each.
  void configure(int method, double rtol, const std::vector<double>& atol, int max_steps) const {
    check(SUNGpuChemistry_SetMethod(get(), static_cast<SUNGpuMethod>(method)));
    check(atol.size() == 1 ? SUNGpuChemistry_SetScalarTolerances(get(), rtol, atol[0])
                           : SUNGpuChemistry_SetTolerances(get(), rtol, atol.data()));
    check(SUNGpuChemistry_SetMaxSteps(get(), max_steps));
  }

  // `state` is T, P and Y for a gas, and the concentrations, rate constants and fixed species for a
  // network. `optional` is each cell's dt, t_reached, status and evaluations, or 0 for no array.
  void advance(int reactor, sunindextype cells, const std::array<Address, 3>& state, double dt,
               const std::array<Address, 4>& optional, bool on_host, nb::handle progress) const {
    SUNGpuChemistryPerCell per_cell{};
    per_cell.dt = at<double>(optional[0]);
    per_cell.t_reached = at<double>(optional[1]);
    per_cell.status = at<int>(optional[2]);
    per_cell.evaluations = at<int>(optional[3]);
    auto *first = at<double>(state[0]), *second = at<double>(state[1]);
    auto* third = at<double>(state[2]);

    Watcher watcher(progress);
    place_.run([&] {
      check(SUNGpuChemistry_SetProgress(get(), Watcher::report, &watcher));
      check(SUNGpuChemistry_SetArrayMemory(get(), on_host ? SUNMEMTYPE_HOST : SUNMEMTYPE_DEVICE));
      const SUNGpuNetworkConstants constants{second, third};
      check(is_network()
                ? SUNGpuChemistry_AdvanceNetwork(get(), cells, first, &constants, dt, &per_cell)
                : SUNGpuChemistry_Advance(get(), static_cast<SUNGpuReactor>(reactor), cells, first,
                                          second, third, dt, &per_cell));
    });
    watcher.rethrow();
  }

 private:
  struct Free {
    void operator()(SUNGpuChemistry c) const { SUNGpuChemistry_Free(&c); }
  };

  SUNGpuChemistry get() const { return handle_.get(); }

  template <class T>
  std::vector<T> list(int count, T (*item)(SUNGpuChemistry, int)) const {
    std::vector<T> items(count);
    for (int k = 0; k < count; ++k) items[k] = item(get(), k);
    return items;
  }

  Place place_;
  std::unique_ptr<SUNGpuChemistry_, Free> handle_;
};

}  // namespace

void bind_chemistry(nb::module_& module) {
  module.def("find_data_file", [](const nb::bytes& name) {
    const std::string path = kinetics::find_data_file(path_of(name));
    return nb::bytes(path.data(), path.size());
  });
  nb::class_<Chemistry>(module, "Chemistry")
      .def(nb::init<const nb::bytes&, const std::optional<std::string>&, int>(), nb::arg(),
           nb::arg().none(), nb::arg())
      .def("is_network", &Chemistry::is_network)
      .def("fixed_count", &Chemistry::fixed_count)
      .def("species", &Chemistry::species)
      .def("molar_masses", &Chemistry::molar_masses)
      .def("equations", &Chemistry::equations)
      .def("labels", &Chemistry::labels)
      .def("set_stream", &Chemistry::set_stream, nb::arg(), nb::arg().none())
      .def("configure", &Chemistry::configure)
      .def("advance", &Chemistry::advance, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(),
           nb::arg(), nb::arg().none());
}

}  // namespace sungpu::python
