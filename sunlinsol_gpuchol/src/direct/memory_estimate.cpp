#include "direct/memory_estimate.hpp"

#include <memory>
#include <utility>

#include "direct/factorisation.hpp"

namespace sungpu {
namespace {

// An executor that only pretends to allocate, and does no work.
class DryRun final : public Executor {
 public:
  explicit DryRun(int device) : Executor(device, nullptr, nullptr) {}

  void copy(void* /*to*/, const void* /*from*/, std::size_t /*bytes*/) override {}
  void zero(void* /*data*/, std::size_t /*bytes*/) override {}
  void wait() override {}
  void order(void* /*first*/, void* /*then*/) override {}

 private:
  // The estimate never runs a Setup, so the memory is never read or written, and any address will
  // do.
  Allocation try_allocate(std::size_t /*bytes*/) override { return {this}; }
  void release_allocated(const Allocation& /*allocation*/) noexcept override {}
};

}  // namespace

SUNGpuCholMemory estimate_memory(Pattern pattern, std::int64_t blocks, int device,
                                 SUNGpuCholMethod method) {
  const auto structure =
      std::make_shared<Structure>(std::move(pattern), blocks, std::make_shared<DryRun>(device));
  Factorisation factorisation(structure);
  factorisation.reserve(method);
  return {Matrix(structure).bytes(), factorisation.bytes(),
          repair::Repairs::bytes_for_each(structure->pattern())};
}

}  // namespace sungpu
