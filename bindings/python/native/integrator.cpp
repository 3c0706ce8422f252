// An integrator for a compiled model.
#include <nanobind/stl/array.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <map>
#include <string>
#include <tuple>

#include "core/context.hpp"
#include "native/model.hpp"

namespace sungpu::python {
namespace {

using Indices = std::vector<sunindextype>;
using Values = std::vector<double>;
using NamedFunctions = std::map<std::string, std::tuple<Address, unsigned, unsigned, unsigned>>;

Functions functions_of(const NamedFunctions& named) {
  const auto find = [&](const char* name) {
    const auto found = named.find(name);
    if (found == named.end()) return Function{};
    return std::apply([](auto... members) { return Function{members...}; }, found->second);
  };
  return {find("integrate"),     find("prepare"),   find("rates"), find("jacobian"),
          find("by_parameters"), find("couplings"), find("events")};
}

template <class T>
const T* unless_empty(const std::vector<T>& values) {
  return values.empty() ? nullptr : values.data();
}

template <class T>
T attribute(nb::handle object, const char* name) {
  return nb::cast<T>(object.attr(name));
}

class Integrator {
 public:
  // `program` is a Program of sungpusparse._programs, which owns the functions' code.
  Integrator(nb::object program, int device)
      : program_(std::move(program)),
        place_(device),
        model_(place_, functions_of(attribute<NamedFunctions>(program_, "functions")),
               attribute<int>(program_, "constants")) {
    const auto pointers = attribute<Indices>(program_, "indptr");
    const auto columns = attribute<Indices>(program_, "indices");
    const auto sensitivities = attribute<int>(program_, "sensitivities");
    place_.run([&] {
      handle_.reset(check(SUNGpuIntegrator_Create(
          static_cast<sunindextype>(pointers.size() - 1), pointers.data(), columns.data(),
          Model::callback<&Functions::rates>, Model::callback<&Functions::jacobian>, &model_,
          place_.memory(), context_.get())));
    });
    check(SUNGpuIntegrator_SetSensitivities(get(), sensitivities,
                                            Model::callback<&Functions::by_parameters>,
                                            Model::callback<&Functions::couplings>, nullptr));
    if (model_.integrates_whole_cells()) {
      check(SUNGpuIntegrator_SetLauncher(get(), Model::launcher, sizeof(cell::Launch)));
    }
  }

  void set_stream(Address stream, nb::object owner) {
    const nb::object previous = place_.move_to(stream, std::move(owner));
    check(SUNGpuIntegrator_SetStream(get(), at<void>(stream)));
  }

  // `settings` is a Settings of sungpusparse._settings.
  void configure(nb::handle settings) const {
    const auto values = [&](const char* name) { return attribute<Values>(settings, name); };
    const auto flags = [&](const char* name) {
      return attribute<std::vector<int>>(settings, name);
    };
    const auto integer = [&](const char* name) { return attribute<int>(settings, name); };
    const auto real = [&](const char* name) { return attribute<double>(settings, name); };
    SUNGpuIntegrator g = get();
    check(SUNGpuIntegrator_SetMethod(g, static_cast<SUNGpuMethod>(integer("method"))));
    check(SUNGpuIntegrator_SetTolerances(g, real("rtol"), values("atol").data()));
    check(SUNGpuIntegrator_SetAutonomous(g, attribute<bool>(settings, "autonomous") ? 1 : 0));
    check(SUNGpuIntegrator_SetStepLimits(g, 0, real("max_step")));
    check(SUNGpuIntegrator_SetMaxSteps(g, integer("max_steps")));
    check(SUNGpuIntegrator_SetNonNegative(g, unless_empty(flags("non_negative"))));

    const auto [pointers, columns, mass] =
        attribute<std::tuple<Indices, Indices, Values>>(settings, "mass");
    check(SUNGpuIntegrator_SetMassMatrix(g, unless_empty(pointers), unless_empty(columns),
                                         unless_empty(mass)));
    const Values times = values("output_times"), stops = values("stops");
    check(SUNGpuIntegrator_SetOutputTimes(g, static_cast<int>(times.size()), times.data()));
    check(SUNGpuIntegrator_SetStops(g, static_cast<int>(stops.size()), stops.data(),
                                    unless_empty(values("doses"))));

    std::vector<SUNGpuEvent> events;
    for (const auto& [direction, terminal] :
         attribute<std::vector<std::pair<int, bool>>>(settings, "events")) {
      events.push_back({direction, terminal ? 1 : 0});
    }
    check(SUNGpuIntegrator_SetEvents(g, static_cast<int>(events.size()), events.data(),
                                     Model::callback<&Functions::events>,
                                     integer("event_records")));
    check(SUNGpuIntegrator_SetEventUnknowns(g, unless_empty(flags("event_unknowns"))));
  }

  // An address of 0 stands for no array. Returns the numbers of accepted and rejected steps.
  std::pair<long long, long long> advance(sunindextype cells, std::pair<double, double> span,
                                          const std::array<Address, 10>& arrays, int parameters,
                                          bool on_host, const Values& tables, nb::handle progress) {
    const auto [y, p, t0, t1, t_reached, status, evaluations, outputs, event_times, doses] = arrays;
    SUNGpuPerCell per_cell{};
    per_cell.t0 = at<double>(t0);
    per_cell.t1 = at<double>(t1);
    per_cell.t_reached = at<double>(t_reached);
    per_cell.status = at<int>(status);
    per_cell.evaluations = at<int>(evaluations);
    per_cell.outputs = at<double>(outputs);
    per_cell.event_times = at<double>(event_times);
    per_cell.doses = at<double>(doses);

    Watcher watcher(progress);
    place_.run([&, states = at<double>(y), inputs = at<double>(p)] {
      check(SUNGpuIntegrator_SetProgress(get(), Watcher::report, &watcher));
      check(SUNGpuIntegrator_SetArrayMemory(get(), on_host ? SUNMEMTYPE_HOST : SUNMEMTYPE_DEVICE));
      model_.prepare(cells, inputs, parameters, on_host, tables);
      check(SUNGpuIntegrator_Advance(get(), cells, states, span.first, span.second, &per_cell));
    });
    watcher.rethrow();
    SUNGpuStatistics statistics{};
    check(SUNGpuIntegrator_GetStatistics(get(), &statistics));
    return {statistics.steps, statistics.rejected_steps};
  }

 private:
  struct Free {
    void operator()(SUNContext context) const { SUNContext_Free(&context); }
    void operator()(SUNGpuIntegrator g) const { SUNGpuIntegrator_Free(&g); }
  };

  SUNGpuIntegrator get() const { return handle_.get(); }

  nb::object program_;
  Place place_;
  Model model_;
  std::unique_ptr<std::remove_pointer_t<SUNContext>, Free> context_{new_context()};
  std::unique_ptr<SUNGpuIntegrator_, Free> handle_;
};

}  // namespace

void bind_integrator(nb::module_& module) {
  nb::class_<Integrator>(module, "Integrator")
      .def(nb::init<nb::object, int>())
      .def("set_stream", &Integrator::set_stream, nb::arg(), nb::arg().none())
      .def("configure", &Integrator::configure)
      .def("advance", &Integrator::advance, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(),
           nb::arg(), nb::arg().none());
}

}  // namespace sungpu::python
