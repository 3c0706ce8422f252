#include "compat/magma_matrix.hpp"

#include <utility>
#include <vector>

#include "matrix/pattern_cache.hpp"

namespace sungpu::compat {

Shape dense_shape(std::int64_t blocks, std::int64_t rows, std::int64_t columns) {
  const Shape checked(blocks, rows, columns, 0);  // so that the product cannot overflow
  return {blocks, rows, columns, std::int64_t{checked.rows} * checked.columns};
}

MagmaMatrix::MagmaMatrix(const Shape& shape, SUNMemoryType memory, SUNMemoryHelper helper,
                         std::shared_ptr<Executor> executor)
    : LegacyMatrix(shape, std::move(executor)),
      memory_(memory),
      helper_(helper),
      values_(allocate(shape.bytes())) {
  this->executor()->zero(values_->ptr, shape.bytes());
  this->executor()->wait();  // the host may write to managed memory at once
}

MagmaMatrix::Memory MagmaMatrix::allocate(std::size_t bytes) const {
  SUNMemory memory = nullptr;
  void* stream = executor()->stream();
  if (SUNMemoryHelper_Alloc(helper_, &memory, bytes, memory_, &stream) != 0 || memory == nullptr) {
    fail(Fault::no_memory, "cannot allocate ", bytes, " bytes from the memory helper");
  }
  return {memory, GiveBack{helper_, executor().get()}};
}

// A memory helper that keeps a pool may hand the memory to another stream at once. We therefore
// wait until the work on our stream has finished.
void MagmaMatrix::GiveBack::operator()(SUNMemory memory) const noexcept {
  guarded("SUNMatDestroy", kMatrixCodes, [&] { executor->wait(); });
  void* stream = executor->stream();
  SUNMemoryHelper_Dealloc(helper, memory, &stream);
}

double* MagmaMatrix::column(std::int64_t k, std::int64_t j) const {
  require(j >= 0 && j < shape().columns, "there is no column ", j, " among ", shape().columns);
  return block(k) + j * shape().rows;
}

double** MagmaMatrix::block_addresses() {
  if (!block_addresses_) {
    std::vector<double*> addresses(shape().blocks);
    for (int k = 0; k < shape().blocks; ++k) addresses[k] = block(k);
    const std::size_t bytes = sizeof(double*) * addresses.size();
    Memory copy = allocate(bytes);
    executor()->copy(copy->ptr, addresses.data(), bytes);
    executor()->wait();
    block_addresses_ = std::move(copy);
  }
  return static_cast<double**>(block_addresses_->ptr);
}

MagmaMatrix::Exposed MagmaMatrix::exposed() const {
  const Shape& s = shape();
  const bool fits = s.all_slots() <= std::numeric_limits<sunindextype>::max();
  const sunindextype all_slots = fits ? static_cast<sunindextype>(s.all_slots()) : -1;
  return {0, executor()->device(), s.rows, s.columns, s.blocks, all_slots, values_.get()};
}

std::shared_ptr<const Pattern> MagmaMatrix::pattern() {
  if (!pattern_) pattern_ = cached::dense(shape().rows, shape().columns);
  return pattern_;
}

std::shared_ptr<MagmaMatrix> MagmaMatrix::clone() const {
  return std::make_shared<MagmaMatrix>(shape(), memory_, helper_, executor());
}

}  // namespace sungpu::compat
