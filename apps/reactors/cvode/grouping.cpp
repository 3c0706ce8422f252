#include "reactors/cvode/grouping.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <numeric>
#include <utility>

#include "core/tasks/for_each.hpp"
#include "reactors/common/tolerances.hpp"
#include "reactors/cvode/hardness_gauge.hpp"
#include "support/stream.hpp"

namespace sungpu::kinetics {
namespace {

// The default limits on the number of cells in a batch. On the CPU a batch should stay in one
// core's cache. On the GPU it should have many times more cells than the chip can work on at once.
constexpr std::size_t kHostBatch = 8;
constexpr std::size_t kDeviceBatch = 1 << 18;

// Where each of the GPU's batches ends, as a fraction of all cells. The cells are sorted so that
// those which need the most steps come first. Few cells need very many steps, so the first batches
// are small.
constexpr std::array kDeviceShares{0.05, 0.1, 0.17, 0.3, 0.55, 0.8, 1.0};

// The fewest unknowns, over all its cells, that a GPU batch should have. A smaller batch spends
// most of each step on latency, so splitting the cells more finely saves no time.
constexpr std::size_t kFewestUnknowns = 1 << 14;

// Estimates how hard each cell is to integrate, from one evaluation of the rates.
std::vector<double> hardness_of(const Chemistry& chemistry, const Settings& settings,
                                const std::vector<double>& states, double duration) {
  const int n = chemistry.model().size.unknowns();
  std::vector<double> hardness(states.size() / n);
  const auto judge = [&](const Share& share) {
    const support::Context context = support::make_context();
    const support::Stream stream(chemistry.space());
    const int count = static_cast<int>(share.size());
    const support::Vector y =
        stream.make_vector(&states[share.first * n], share.size() * n, context.get());
    const support::Vector durations =
        stream.make_vector(std::vector<double>(count, duration), context.get());
    const support::Vector change = support::own(N_VClone(y.get()), "a vector");
    const support::Vector result = support::own(N_VClone(durations.get()), "a vector");
    const auto data = [](const support::Vector& vector) { return support::data_of(vector.get()); };

    chemistry.rates({count, data(y), data(durations), stream.handle()}, data(change));
    for_each_index(
        chemistry.space(), stream.handle(), count, n,
        HardnessGauge{n, data(y), data(change), settings.relative_tolerance,
                      settings.absolute_tolerance.value_or(kDenseGasTolerance), data(result)});
    support::copy_out(result.get(), &hardness[share.first]);
    return Statistics{};
  };
  const std::size_t at_a_time = chemistry.space() == MemorySpace::host ? 256 : 8192;
  for_each_batch({even_ends(hardness.size(), at_a_time), most_at_once(chemistry.space())}, judge);
  return hardness;
}

// Sorts `order` so that the hardest cells come first. Their batches then start first, and no thread
// is left working alone on a hard batch at the end. This is a radix sort on the leading 22 bits of
// each hardness, which works because positive doubles are ordered like their bit patterns.
// std::sort would leave a GPU idle for 3 ms.
void sort_by(const std::vector<double>& hardness, std::vector<std::size_t>& order) {
  constexpr int kDigitBits = 11;
  std::vector<std::size_t> sorted(order.size());
  for (const int shift : {63 - 2 * kDigitBits, 63 - kDigitBits}) {
    const auto digit = [&](std::size_t cell) {
      std::uint64_t bits = 0;
      std::memcpy(&bits, &hardness[cell], sizeof(bits));
      return (~bits >> shift) % (1U << kDigitBits);
    };
    std::vector<std::size_t> next(1U << kDigitBits);
    for (const std::size_t cell : order) ++next[digit(cell)];
    std::exclusive_scan(next.begin(), next.end(), next.begin(), std::size_t{0});
    for (const std::size_t cell : order) sorted[next[digit(cell)]++] = cell;
    order.swap(sorted);
  }
}

// Cuts `count` cells into batches at the fractions in kDeviceShares, and returns where each batch
// ends. A batch with fewer than `fewest` cells is joined to the next, and one with more than `most`
// is split.
std::vector<std::size_t> graded_ends(std::size_t count, std::size_t fewest, std::size_t most) {
  std::vector<std::size_t> ends;
  std::size_t first = 0;
  for (const double share : kDeviceShares) {
    const auto end = static_cast<std::size_t>(share * static_cast<double>(count));
    if (end < count && end - first < fewest) continue;
    for (const std::size_t part : even_ends(end - first, most)) ends.push_back(first + part);
    first = end;
  }
  return ends;
}

}  // namespace

Grouping group_cells(const Chemistry& chemistry, const Settings& settings,
                     const std::vector<double>& states, double duration) {
  const std::size_t n = chemistry.model().size.unknowns();
  const std::size_t count = states.size() / n;
  const std::size_t most = batch_size(chemistry, settings, kHostBatch, kDeviceBatch);
  std::vector<std::size_t> ends = even_ends(count, most);
  if (settings.group_cells && chemistry.space() == MemorySpace::device) {
    // Up to kStreams batches run at the same time. If the GPU's memory cannot hold all cells, each
    // batch is limited so that kStreams of them fit.
    const std::size_t capacity = cells_that_fit(chemistry, settings);
    const std::size_t each =
        count <= capacity ? capacity : std::max<std::size_t>(capacity / kStreams, 1);
    ends = graded_ends(count, kFewestUnknowns / n, std::min(most, each));
  }

  std::vector<std::size_t> order(count);
  std::iota(order.begin(), order.end(), 0);
  if (settings.group_cells && ends.size() > 1) {
    const std::vector<double> hardness = hardness_of(chemistry, settings, states, duration);
    sort_by(hardness, order);
  }
  return {std::move(order), schedule(chemistry, settings, std::move(ends))};
}

}  // namespace sungpu::kinetics
