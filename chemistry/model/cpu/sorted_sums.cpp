#include "chemistry/model/cpu/sorted_sums.hpp"

#include <map>

namespace sungpu::kinetics {

SortedSums::SortedSums(const LongSums<Storage>& sums, std::size_t value_bytes) {
  std::vector<Source> sources;
  const auto first_quad = [&](int k) {
    return sums.count > 0 ? sums.pieces.start[sums.first_piece[k]] : 0;
  };
  for (int k = 0; k + 1 < static_cast<int>(sums.first_piece.size()); ++k) {
    sources.push_back({k, first_quad(k), first_quad(k + 1)});
  }
  add(sums.pieces.quads, sources, value_bytes);
}

SortedSums::SortedSums(const Sums<Storage>& sums, std::size_t value_bytes) {
  std::vector<Source> sources;
  for (int k = 0; k + 1 < static_cast<int>(sums.start.size()); ++k) {
    sources.push_back({k, sums.start[k], sums.start[k + 1]});
  }
  add(sums.quads, sources, value_bytes);
}

void SortedSums::add(const std::vector<Quad>& quads, const std::vector<Source>& sums,
                     std::size_t value_bytes) {
  const auto for_each_term = [&](const Source& sum, const auto& visit) {
    for (int q = sum.first; q < sum.end; ++q) {
      for (int t = 0; t < Quad::kTerms; ++t) {
        if (quads[q].weight[t] != 0) visit(quads[q].weight[t], quads[q].index[t]);
      }
    }
  };
  std::map<int, std::vector<Source>> by_length;
  for (const Source& sum : sums) {
    int terms = 0;
    for_each_term(sum, [&](double /*weight*/, int /*index*/) { ++terms; });
    by_length[terms].push_back(sum);
  }
  for (const auto& [terms, run] : by_length) {
    runs_.push_back({static_cast<int>(run.size()), terms});
    for (const Source& sum : run) {
      labels_.push_back(sum.label);
      for_each_term(sum, [&](double weight, int index) {
        weights_.push_back(weight);
        offsets_.push_back(index * value_bytes);
      });
    }
  }
}

}  // namespace sungpu::kinetics
