#include "matrix/block_norm.hpp"

#include <cmath>
#include <utility>

#include "core/error.hpp"
#include "core/vector_data.hpp"

namespace sungpu {

BlockNorm::BlockNorm(BatchShape batch, std::shared_ptr<Executor> executor)
    : shape(batch), executor_(std::move(executor)) {}

WorstBlock BlockNorm::find_worst(N_Vector x, N_Vector weights, N_Vector mask) {
  const std::lock_guard lock(mutex_);
  const VectorData first = locate(x, "x", shape.length(), *executor_);
  const auto reach = [&](const VectorData& data, const char* name) {
    require(data.on_device == first.on_device, name, " is not in the same memory as x");
    if (data.stream) executor_->order(*data.stream, executor_->stream());
    return data.values;
  };
  const auto reach_other = [&](N_Vector vector, const char* name) {
    return reach(locate(vector, name, shape.length(), *executor_), name);
  };
  const WeightedVector vector{reach(first, "x"), reach_other(weights, "the weight vector"),
                              mask != nullptr ? reach_other(mask, "the mask") : nullptr};

  BlockScore score = BlockScore::none();
  if (!first.on_device) {
    score = cpu::find_worst_block(shape, vector);
  } else if constexpr (kHaveCuda) {
    if (workspace_.size() == 0) {
      workspace_ = Buffer<NormWorkspace>(executor_, 1);
      workspace_.zero();
    }
    score = cuda::find_worst_block(*executor_, shape, vector, workspace_.data());
  }
  return {score.block, std::sqrt(score.sum_of_squares / shape.n)};
}

}  // namespace sungpu
