// Helps the builders of tables to avoid conflicts between the banks of shared memory.
#pragma once

#include <array>
#include <utility>

namespace sungpu::cuda {

// Counts how often one read of shared memory by a warp goes to each bank. Words of 4 bytes are
// spread over 32 banks. Words of 8 bytes are spread over 16, and the two halves of the warp are
// served in turn.
class BankUse {
 public:
  static constexpr int kLanes = 32;

  explicit BankUse(int bytes = sizeof(double)) : banks_(kLanes * 4 / bytes) {}

  // Lanes that read the same word do not conflict.
  int conflicts(int lane, int word) const {
    const Bank& bank = use_[bank_of(lane, word)];
    return bank.last_word == word ? 0 : bank.reads;
  }

  void add(int lane, int word) {
    Bank& bank = use_[bank_of(lane, word)];
    if (std::exchange(bank.last_word, word) != word) ++bank.reads;
  }

 private:
  struct Bank {
    int reads = 0, last_word = -1;
  };

  int bank_of(int lane, int word) const { return (lane & -banks_) + (word & (banks_ - 1)); }

  int banks_;
  std::array<Bank, kLanes> use_{};
};

}  // namespace sungpu::cuda
