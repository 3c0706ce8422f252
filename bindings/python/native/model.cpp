#include "native/model.hpp"

#include <array>

#include "core/cpu/parallel.hpp"
#include "native/gpu.hpp"

namespace sungpu::python {

template <class... Arguments>
void Model::call(const Function& function, [[maybe_unused]] long long items,
                 [[maybe_unused]] void* stream, Arguments... arguments) const {
  require(function.entry != 0, "the model was compiled for other settings");
  if (!place_.on_device()) return at<void(Arguments...)>(function.entry)(arguments...);
  if constexpr (kHaveCuda) {
    std::array<void*, sizeof...(Arguments)> pointers{&arguments...};
    const auto blocks = static_cast<unsigned>(ceil_div<long long>(items, function.items_of_block));
    gpu::launch(at<void>(function.entry), {blocks, function.slices, function.threads}, stream,
                pointers.data());
  }
}

void Model::reserve(Buffer<double>& buffer, std::size_t count) const {
  if (buffer.size() >= count) return;
  buffer = {};
  buffer = {place_.executor(), count};
}

const double* Model::reachable(const double* host, std::size_t count, Buffer<double>& copy) const {
  if (!place_.on_device() || count == 0) return host;
  reserve(copy, count);
  place_.executor()->upload(copy.data(), host, sizeof(double) * count);
  return copy.data();
}

void Model::prepare(long long cells, const double* parameters, int count, bool on_host,
                    const std::vector<double>& tables) {
  parameters_ = on_host ? reachable(parameters, cells * count, parameters_copy_) : parameters;
  tables_ = reachable(tables.data(), tables.size(), tables_copy_);
  if (integrates_whole_cells() || constants_of_cell_ == 0) return;

  reserve(constants_, cells * constants_of_cell_);
  const int parts = place_.on_device() ? 1 : cpu::threads_for(cells, constants_of_cell_);
  cpu::for_each_run(cells, parts, [&](int, long long first, long long end) {
    call(functions_.prepare, end, place_.executor()->stream(), first, end, parameters_, tables_,
         constants_.data());
  });
}

void Model::evaluate(const Function& function, const SUNGpuWork& work) const {
  call(function, work.max_items, work.stream, work.items, 1LL * work.stride, work.cells, work.times,
       work.states, constants_.data(), tables_, work.results);
}

int Model::launcher(const cell::Launch* launch, void* stream, void* model) {
  const Model& self = *static_cast<const Model*>(model);
  self.call(self.functions_.integrate, launch->end - launch->first, stream, *launch,
            self.parameters_, self.tables_);
  return 0;
}

}  // namespace sungpu::python
