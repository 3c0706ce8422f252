#include "core/tasks/for_each.cuh"
#include "reactors/cvode/hardness_gauge.hpp"
#include "reactors/cvode/ignition_watch.hpp"
#include "reactors/per_cell/ignition_event.hpp"

namespace sungpu::cuda {

template void for_each_index(void*, std::int64_t, const kinetics::HardnessGauge&);
template void for_each_index(void*, std::int64_t, const kinetics::IgnitionEvent&);
template void for_each_index(void*, std::int64_t, const kinetics::IgnitionWatch&);

}  // namespace sungpu::cuda
