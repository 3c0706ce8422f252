#include "symbolic/sum_schedule.hpp"

#include <algorithm>
#include <cassert>
#include <numeric>
#include <utility>

#include "core/portability.hpp"

namespace sungpu::symbolic {
namespace {

class SumScheduler {
 public:
  SumScheduler(const std::vector<Sum>& sums, int elements, int products)
      : sums_(sums),
        products_(products),
        states_(sums.size()),
        readers_(elements),
        is_final_(elements, true) {
    for (const Sum& sum : sums) is_final_[sum.target] = false;
    std::vector<int> chain(elements);
    for (int s = static_cast<int>(sums.size()) - 1; s >= 0; --s) {
      const Sum& sum = sums[s];
      State& state = states_[s];
      state.missing = static_cast<int>(sum.products.size());
      state.chain = chain[sum.target];
      const auto precede = [&](int k) {
        if (k >= 0) chain[k] = std::max(chain[k], state.chain + 1);
      };
      precede(sum.scale);
      for (const Product& product : sum.products) {
        std::for_each(product.begin(), product.end(), precede);
        await(s, product);
      }
    }
    open_.resize(sums.size());
    std::iota(open_.begin(), open_.end(), 0);
  }

  bool finished() const { return open_.empty(); }

  Round next_round(int workers) {
    std::vector<int> chosen;
    std::copy_if(open_.begin(), open_.end(), std::back_inserter(chosen),
                 [&](int s) { return has_piece(s); });
    assert(!chosen.empty());
    if (static_cast<int>(chosen.size()) > workers) {
      std::nth_element(chosen.begin(), chosen.begin() + workers, chosen.end(),
                       [&](int a, int b) { return urgency(a) > urgency(b); });
      chosen.resize(workers);
      std::sort(chosen.begin(), chosen.end());
    }

    Round round;
    for (const int s : chosen) round.push_back(take_piece(s));
    for (const Sum& piece : round) {
      if (piece.scale != Sum::kUnfinished) release(piece.target);
    }
    const auto is_done = [&](int s) { return is_final_[sums_[s].target]; };
    open_.erase(std::remove_if(open_.begin(), open_.end(), is_done), open_.end());
    return round;
  }

 private:
  struct State {
    std::vector<Product> ready;  // those whose elements are final
    int missing = 0;             // how many products are not yet scheduled
    int chain = 0;               // the least number of rounds that must follow the last piece
  };

  void await(int s, Product product) {
    for (const int element : product) {
      if (element == Sum::kOne || is_final_[element]) continue;
      readers_[element].emplace_back(s, product);
      return;
    }
    states_[s].ready.push_back(product);
  }

  void release(int element) {
    is_final_[element] = true;
    for (const auto& [s, product] : readers_[element]) await(s, product);
  }

  // A sum waits until it has a full piece or its last one, so that few loads are wasted.
  bool has_piece(int s) const {
    const auto ready = static_cast<int>(states_[s].ready.size());
    if (states_[s].missing > products_) return ready >= products_;
    return ready == states_[s].missing && (sums_[s].scale < 0 || is_final_[sums_[s].scale]);
  }

  std::pair<int, int> urgency(int s) const {
    return {states_[s].chain + ceil_div(states_[s].missing, products_), -s};
  }

  Sum take_piece(int s) {
    State& state = states_[s];
    const int count = std::min(state.missing, products_);
    state.missing -= count;
    Sum piece{sums_[s].target,
              state.missing == 0 ? sums_[s].scale : Sum::kUnfinished,
              {state.ready.begin(), state.ready.begin() + count}};
    state.ready.erase(state.ready.begin(), state.ready.begin() + count);
    return piece;
  }

  const std::vector<Sum>& sums_;
  int products_;  // of a full piece
  std::vector<State> states_;
  std::vector<std::vector<std::pair<int, Product>>> readers_;  // the products that await an element
  std::vector<bool> is_final_;
  std::vector<int> open_;  // the sums that are not finished
};

}  // namespace

std::vector<Round> schedule_sums(const std::vector<Sum>& sums, int elements, int workers,
                                 int products) {
  std::vector<Round> rounds;
  for (SumScheduler scheduler(sums, elements, products); !scheduler.finished();) {
    rounds.push_back(scheduler.next_round(workers));
  }
  return rounds;
}

}  // namespace sungpu::symbolic
