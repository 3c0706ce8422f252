#include "matrix/cuda/row_groups.hpp"

#include <algorithm>
#include <cassert>
#include <numeric>
#include <optional>

namespace sungpu::cuda {
namespace {

RowGroup make_group(int first_term, int end_term, int first_row, int end_row) {
  assert(first_term <= end_term && end_term - first_term <= kGroupTerms);
  assert(first_row < end_row && end_row - first_row <= kGroupRows);
  return {first_term, end_term - first_term, first_row, end_row - first_row, -1, -1};
}

void append_starts(const PatternView& pattern, const RowGroup& group,
                   std::vector<RowStarts>& starts) {
  for (int row = 0; row <= group.rows; ++row) {
    // The clamp matters if the group is one piece of a long row, because the row may then start
    // before the group or end after it.
    const int start =
        std::clamp(pattern.first_term(group.first_row + row) - group.first_term, 0, group.terms);
    if (row % kStartsPerThread == 0) starts.emplace_back();
    starts.back().term[row % kStartsPerThread] = static_cast<std::uint16_t>(start);
  }
}

// Packs a group's column indices into 16 bits each. Returns nothing if they lie in more than
// PackedColumns::kPages ranges of columns (pages). Unused elements of `codes` stay zero, which
// decodes to a valid column, so the kernel can load x for them without a test.
std::optional<PackedColumns> pack(const Pattern& pattern, const RowGroup& group) {
  PackedColumns packed{};
  int pages = 0;
  for (int k = 0; k < group.terms; ++k) {
    const int term = group.first_term + k;
    const int column =
        pattern.slot_column[pattern.format == Format::csr ? term : pattern.slot[term]];
    const int within = column % PackedColumns::kPageSize;
    int page = 0;
    while (page < pages && packed.page_start[page] != column - within) ++page;
    if (page == PackedColumns::kPages) return std::nullopt;
    if (page == pages) packed.page_start[pages++] = column - within;
    packed.codes[k % kGroupThreads].of_term[k / kGroupThreads] =
        static_cast<std::uint16_t>(page << PackedColumns::kPageBits | within);
  }
  return packed;
}

}  // namespace

RowGroups::RowGroups(const Pattern& pattern) {
  const PatternView view = pattern.host_view();
  std::vector<RowGroup> whole_rows;
  for (int first_row = 0, end_row = 0; first_row < pattern.n; first_row = end_row) {
    const int first_term = view.first_term(first_row);
    while (end_row < std::min(pattern.n, first_row + kGroupRows) &&
           view.first_term(end_row + 1) - first_term <= kGroupTerms) {
      ++end_row;
    }
    if (end_row > first_row) {
      whole_rows.push_back(make_group(first_term, view.first_term(end_row), first_row, end_row));
      continue;
    }
    const int end_term = view.first_term(++end_row);
    long_rows.push_back({first_row, pieces, ceil_div(end_term - first_term, kGroupTerms)});
    for (int term = first_term; term < end_term; term += kGroupTerms, ++pieces) {
      groups.push_back(
          make_group(term, std::min(term + kGroupTerms, end_term), first_row, end_row));
    }
  }
  assert(groups.size() == static_cast<std::size_t>(pieces));
  groups.insert(groups.end(), whole_rows.begin(), whole_rows.end());
  assert(std::accumulate(groups.begin(), groups.end(), 0, [](int sum, const RowGroup& group) {
           return sum + group.terms;
         }) == view.first_term(pattern.n));

  for (RowGroup& group : groups) {
    group.starts = static_cast<int>(starts.size());
    append_starts(view, group, starts);
    if (sizeof(int) * group.terms <= sizeof(PackedColumns)) continue;  // too small to gain
    if (const std::optional<PackedColumns> columns = pack(pattern, group)) {
      group.packed = static_cast<int>(packed.size());
      packed.push_back(*columns);
    }
  }
}

}  // namespace sungpu::cuda
