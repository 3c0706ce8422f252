// The C functions that change settings. Each checks all of its arguments before it changes
// anything.
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "chemistry/api/handle.hpp"

using namespace kinetics;
using namespace sungpu;

namespace {

void set_tolerances(Handle& own, double rtol, std::vector<double> atol) {
  require(std::isfinite(rtol) && rtol > 0, "rtol must be finite and positive, but is ", rtol);
  for (const double value : atol) {
    require(std::isfinite(value) && value > 0, "atol must be finite and positive, but is ", value);
  }
  own.settings.rtol = rtol;
  own.settings.atol = std::move(atol);
  own.advancer->note_new_settings();
}

std::vector<int> order_of_names(const Network& network, int count, const char* const* names) {
  require(count >= 0, "the count is ", count);
  non_null(names, "names");
  std::vector<std::string> listed;
  listed.reserve(count);
  for (int k = 0; k < count; ++k) listed.emplace_back(non_null(names[k], "a name"));
  try {
    return network.order_of(listed);
  } catch (const std::invalid_argument& error) {
    fail(Fault::bad_argument, error.what());
  }
}

}  // namespace

int SUNGpuChemistry_SetSpeciesOrder(SUNGpuChemistry c, int count, const char* const* names) {
  return with_handle(__func__, c, [&](Handle& own) {
    const std::vector<int> order = order_of_names(own.network(), count, names);
    std::vector<double> atol(own.settings.atol.size());
    for (std::size_t k = 0; k < atol.size(); ++k) atol[k] = own.settings.atol[order[k]];
    auto models = std::make_unique<Models>(own.network().reordered(order), own.chunks.space());
    // Queued evaluations may still read the old tables.
    own.chunks.executor()->wait();
    own.models.swap(models);
    own.drop_integrators();
    own.settings.atol = std::move(atol);
  });
}

int SUNGpuChemistry_SetMethod(SUNGpuChemistry c, SUNGpuMethod method) {
  const int value = unchecked_value(method);
  return with_handle(__func__, c, [&](Handle& own) {
    require(value >= SUNGPU_BDF && value <= SUNGPU_RODAS5P, "there is no method ", value);
    own.settings.method = static_cast<SUNGpuMethod>(value);
    own.advancer->note_new_settings();
  });
}

int SUNGpuChemistry_SetScalarTolerances(SUNGpuChemistry c, sunrealtype rtol, sunrealtype atol) {
  return with_handle(__func__, c, [&](Handle& own) {
    set_tolerances(own, rtol, std::vector<double>(atol == 0 ? 0 : own.species(), atol));
  });
}

int SUNGpuChemistry_SetTolerances(SUNGpuChemistry c, sunrealtype rtol,
                                  const sunrealtype* host_atol) {
  return with_handle(__func__, c, [&](Handle& own) {
    non_null(host_atol, "host_atol");
    set_tolerances(own, rtol, {host_atol, host_atol + own.species()});
  });
}

int SUNGpuChemistry_SetMinTemperature(SUNGpuChemistry c, sunrealtype kelvin) {
  return with_handle(__func__, c, [&](Handle& own) {
    own.gas();
    require(kelvin >= 0, "the temperature must not be negative, but is ", kelvin);
    own.settings.min_temperature = kelvin;
  });
}

int SUNGpuChemistry_SetMaxSteps(SUNGpuChemistry c, int max_steps) {
  return with_handle(__func__, c, [&](Handle& own) {
    require(max_steps > 0, "max_steps must be positive, but is ", max_steps);
    own.settings.max_steps = max_steps;
    own.advancer->note_new_settings();
  });
}

int SUNGpuChemistry_SetArrayMemory(SUNGpuChemistry c, SUNMemoryType memory) {
  const int value = unchecked_value(memory);
  return with_handle(__func__, c, [&](Handle& own) {
    own.chunks.arrays_on_host = are_host_arrays(value, *own.chunks.executor());
  });
}

int SUNGpuChemistry_SetLayout(SUNGpuChemistry c, SUNGpuSparseVectorLayout layout) {
  const int value = unchecked_value(layout);
  return with_handle(__func__, c, [&](Handle& own) {
    require(value == SUNGPUSPARSE_BLOCK_MAJOR || value == SUNGPUSPARSE_UNKNOWN_MAJOR,
            "there is no layout ", value);
    own.chunks.unknown_major = value == SUNGPUSPARSE_UNKNOWN_MAJOR;
  });
}

int SUNGpuChemistry_SetStream(SUNGpuChemistry c, void* cuda_stream) {
  return with_handle(__func__, c, [&](Handle& own) {
    own.advancer->set_stream(cuda_stream);
    own.chunks.executor()->set_stream(cuda_stream);
  });
}

int SUNGpuChemistry_SetMemoryHelper(SUNGpuChemistry c, SUNMemoryHelper helper) {
  return with_handle(__func__, c, [&](Handle& own) {
    own.chunks.set_helper(helper);
    own.drop_integrators();
  });
}

int SUNGpuChemistry_SetMemoryLimit(SUNGpuChemistry c, size_t bytes) {
  return with_handle(__func__, c, [&](Handle& own) {
    own.chunks.set_memory_limit(bytes);
    own.advancer->note_new_settings();
  });
}

int SUNGpuChemistry_SetProgress(SUNGpuChemistry c, SUNGpuProgressFn progress, void* user_data) {
  return with_handle(__func__, c, [&](Handle& own) {
    own.settings.progress = progress;
    own.settings.progress_data = user_data;
  });
}
