// A thread-safe cache that evicts the least recently used item. The library caches patterns, the
// results of analysing them, and kernels' tables. It does so because CFD codes make a new matrix
// and solver for every box (patch) of their grid, and do that from many threads.
#pragma once

#include <algorithm>
#include <cstddef>
#include <list>
#include <memory>
#include <mutex>

namespace sungpu {

// Keeps the most recently used items, within limits on their number and on the sum of their
// bytes(). An evicted item stays alive for as long as someone holds a pointer to it.
template <class Item>
class Recent {
 public:
  Recent(std::size_t most_items, std::size_t most_bytes)
      : most_items_(most_items), most_bytes_(most_bytes) {}

  // Returns the cached item for which matches(item) holds. If there is none, make() creates it.
  template <class Matches, class Make>
  std::shared_ptr<const Item> find_or_make(const Matches& matches, const Make& make) {
    std::unique_lock lock(mutex_);
    if (refresh(matches)) return items_.front();

    // The lock is released so that make() does not hold up users of other items. If two threads
    // make the same item at once, both use the item that was finished first.
    lock.unlock();
    std::shared_ptr<const Item> item = make();
    lock.lock();
    if (refresh(matches)) return items_.front();

    if (item->bytes() > most_bytes_) return item;
    items_.push_front(item);
    bytes_ += item->bytes();
    while (items_.size() > most_items_ || bytes_ > most_bytes_) {
      bytes_ -= items_.back()->bytes();
      items_.pop_back();
    }
    return item;
  }

 private:
  // Moves the matching item to the front, if there is one.
  template <class Matches>
  bool refresh(const Matches& matches) {
    const auto found = std::find_if(items_.begin(), items_.end(),
                                    [&](const auto& item) { return matches(*item); });
    if (found == items_.end()) return false;
    items_.splice(items_.begin(), items_, found);
    return true;
  }

  std::size_t most_items_;
  std::size_t most_bytes_;
  std::mutex mutex_;
  std::list<std::shared_ptr<const Item>> items_;  // the most recently used first
  std::size_t bytes_ = 0;
};

}  // namespace sungpu
