#include "jacobian/sampler.hpp"

#include <algorithm>
#include <cmath>

namespace sungpu {

Sampler::Sampler(UserFunction function, double t, N_Vector y, N_Vector slope, void* user_data,
                 BatchShape shape, const std::shared_ptr<Executor>& executor)
    : function_(function.checked()),
      t_(t),
      user_data_(user_data),
      shape_(shape),
      executor_(executor),
      vectors_(executor, shape.length()) {
  on_all_ranks(y, [&] {
    start_.y = finite_values(y, "y");
    if (function_.is_dae()) start_.slope = finite_values(slope, "yp");
  });
  y_ = clone_of(y);
  if (function_.is_dae()) slope_ = clone_of(y);
  result_ = clone_of(y);
}

bool Sampler::evaluate(const State& state, std::vector<double>& result) {
  upload(state.y, y());
  if (function_.is_dae()) upload(state.slope, slope());
  const int flag = agree(name(), y(), function_(t_, y(), slope(), result_.get(), user_data_));
  if (flag < 0) fail(Fault::external, name(), " returned ", flag);
  if (flag == 0) download(result_.get(), name(), result);
  return flag == 0;
}

std::vector<double> Sampler::finite_values(N_Vector vector, const char* name) {
  std::vector<double> values;
  download(vector, name, values);
  require_finite(shape_, values, name);
  return values;
}

void Sampler::download(N_Vector vector, const char* name, std::vector<double>& values) {
  const VectorData data = vectors_.locate(vector, name);
  if (!data.on_device) return values.assign(data.values, data.values + shape_.length());
  values.resize(shape_.length());
  vectors_.read(data, [&](const double* from) {
    executor_->download(values.data(), from, sizeof(double) * values.size());
  });
}

void Sampler::upload(const std::vector<double>& values, N_Vector vector) {
  const VectorData data = vectors_.locate(vector, "a clone of y");
  if (!data.on_device) {
    std::copy(values.begin(), values.end(), data.values);
    return;
  }
  vectors_.apply(data, data, [&](const double* /*from*/, double* to) {
    executor_->copy(to, values.data(), sizeof(double) * values.size());
  });
  // The copy is asynchronous, and must finish before the caller changes `values`.
  executor_->wait();
}

void on_all_ranks(N_Vector vector, const std::function<void()>& body) {
  try {
    body();
  } catch (...) {
    largest_among_ranks(vector, 1);
    throw;
  }
  if (largest_among_ranks(vector, 0) == 0) return;
  fail(Fault::external, "another rank failed; its last error says more");
}

void require_finite(BatchShape shape, const std::vector<double>& values, const char* name) {
  const auto bad =
      std::find_if(values.begin(), values.end(), [](double v) { return !std::isfinite(v); });
  if (bad == values.end()) return;
  const auto [block, i] = shape.unknown_at(bad - values.begin());
  fail(Fault::bad_argument, name, " is not finite in row ", i, " of block ", block);
}

std::vector<double> block_sizes(BatchShape shape, const std::vector<double>& values) {
  std::vector<double> sizes(shape.blocks);
  for (int block = 0; block < shape.blocks; ++block) {
    double& size = sizes[block];
    for (int i = 0; i < shape.n; ++i) size = std::max(size, std::abs(values[shape.at(block, i)]));
    if (size == 0) size = 1;
  }
  return sizes;
}

}  // namespace sungpu
