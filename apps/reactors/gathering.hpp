// Collects the results of all MPI ranks on rank 0.
#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

#include "reactors/common/cases.hpp"
#include "support/ranks.hpp"

namespace reactors {

inline kinetics::Statistics gather(support::Ranks& ranks, const kinetics::Statistics& mine) {
  kinetics::Statistics total;
  for (const auto& part : ranks.collect(std::vector{mine}, ranks.count())) total += part;
  return total;
}

// Collects on rank 0 a member of Outcome whose length varies from case to case, such as a string.
// Each rank sends the lengths, and then the contents, each padded to the greatest length on any
// rank.
template <class Sequence>
void gather_member(support::Ranks& ranks, Sequence kinetics::Outcome::*member,
                   const std::vector<kinetics::Outcome>& mine, std::size_t cases,
                   std::vector<kinetics::Outcome>& all) {
  std::vector<std::size_t> lengths(mine.size());
  std::size_t longest = 0;
  for (std::size_t k = 0; k < mine.size(); ++k) {
    lengths[k] = (mine[k].*member).size();
    longest = std::max(longest, lengths[k]);
  }
  const std::size_t width = ranks.largest(longest);
  std::vector<typename Sequence::value_type> rows(mine.size() * width);
  for (std::size_t k = 0; k < mine.size(); ++k) {
    std::copy_n((mine[k].*member).data(), lengths[k], rows.data() + k * width);
  }

  lengths = ranks.collect(std::move(lengths), cases);
  rows = ranks.collect(std::move(rows), cases, width);
  for (std::size_t k = 0; k < all.size(); ++k) {
    (all[k].*member).assign(rows.data() + k * width, rows.data() + k * width + lengths[k]);
  }
}

// Returns, on rank 0, the outcomes of all ranks in the order of the cases. On the other ranks it
// returns an empty vector.
inline std::vector<kinetics::Outcome> gather(support::Ranks& ranks,
                                             const std::vector<kinetics::Outcome>& mine,
                                             std::size_t cases) {
  constexpr std::size_t kFigures = 4;
  std::vector<double> figures;
  for (const kinetics::Outcome& outcome : mine) {
    figures.insert(figures.end(),
                   {outcome.ignition_delay, outcome.final_temperature, outcome.steepest_rise,
                    static_cast<double>(outcome.evaluations)});
  }
  figures = ranks.collect(std::move(figures), cases, kFigures);

  std::vector<kinetics::Outcome> all(figures.size() / kFigures);
  for (std::size_t k = 0; k < all.size(); ++k) {
    const double* own = &figures[kFigures * k];
    all[k].ignition_delay = own[0];
    all[k].final_temperature = own[1];
    all[k].steepest_rise = own[2];
    all[k].evaluations = static_cast<int>(own[3]);
  }
  gather_member(ranks, &kinetics::Outcome::curve, mine, cases, all);
  gather_member(ranks, &kinetics::Outcome::error, mine, cases, all);
  return all;
}

}  // namespace reactors
