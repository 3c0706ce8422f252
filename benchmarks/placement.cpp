#include "placement.hpp"

#include <algorithm>
#include <cmath>

#if SUPPORT_HAVE_DEVICE
#include "support/device.hpp"
#endif

namespace bench {
namespace {

void copy([[maybe_unused]] support::Place place, double* to, const double* from,
          std::size_t count) {
#if SUPPORT_HAVE_DEVICE
  if (place == support::Place::device) {
    return support::check_cuda(cudaMemcpy(to, from, sizeof(double) * count, cudaMemcpyDefault),
                               "copy");
  }
#endif
  std::copy_n(from, count, to);
}

}  // namespace

void repeat_into(support::Place place, double* values, std::size_t count,
                 const std::vector<double>& samples) {
  copy(place, values, samples.data(), std::min(count, samples.size()));
  for (std::size_t done = samples.size(); done < count; done *= 2) {
    copy(place, values + done, values, std::min(done, count - done));
  }
}

void finish_work([[maybe_unused]] support::Place place) {
#if SUPPORT_HAVE_DEVICE
  if (place == support::Place::host) return;
  support::check_cuda(cudaDeviceSynchronize(), "finish its work");
#endif
}

Sides::Sides(const Batch& of, support::Place where, SUNContext context)
    : batch(of),
      place(where),
      right_hand_side(batch.right_hand_side()),
      b(support::make_vector(place, right_hand_side, context)),
      x(support::own(N_VClone(b.get()), "a vector")) {
  N_VConst(NAN, x.get());
  finish_work(place);
}

}  // namespace bench
