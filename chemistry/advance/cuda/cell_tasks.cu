#include "chemistry/advance/cell_tasks.hpp"
#include "core/tasks/for_each.cuh"

namespace sungpu::cuda {

template void for_each_index(void*, std::int64_t, const kinetics::FoldConstants&);
template void for_each_index(void*, std::int64_t, const kinetics::LoadCell&);
template void for_each_index(void*, std::int64_t, const kinetics::PrepareForIgnition&);
template void for_each_index(void*, std::int64_t, const kinetics::StoreCell&);

}  // namespace sungpu::cuda
