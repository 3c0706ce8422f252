#include "multifrontal/cuda/front_schedule.hpp"

#include <algorithm>
#include <array>
#include <cassert>
#include <utility>

#include <tuple>
#include "symbolic/elimination_tree.hpp"

#include "core/recent.hpp"

namespace sungpu::cuda {
namespace {

using symbolic::Front;
using symbolic::Product;
using symbolic::Range;
using symbolic::Run;
using Kind = Launch::Kind;

// The fronts are divided into classes by their number of rows. The series of fronts that one thread
// block factors (a *run*) stays within one class, so that small fronts do not occupy as much shared
// memory as a large one needs. `longest_run` is the most fronts that a run may have.
struct SizeClass {
  int threads;  // also the most rows that a front may have
  int longest_run;
};
constexpr std::array<SizeClass, 3> kClasses{{{32, 8}, {64, 2}, {128, 1}}};
constexpr int kLarge = kClasses.size();

// A matrix product goes to cuBLAS only if each of its dimensions is at least kLibraryEdge, and it
// takes at least kLibraryWork multiplications over the whole batch. A smaller product cannot fill a
// GPU alone, so it shares one launch of subtract_products() with other products from the same level
// of the tree.
constexpr int kLibraryEdge = 128;
constexpr double kLibraryWork = 5e8;
constexpr int kLibraryStrip = 1024;  // the most columns of a symmetric product in one call

// Rounds a number of doubles up, so that every column of a large front starts on a 32-byte
// boundary.
std::int64_t aligned(std::int64_t count) { return ceil_div<std::int64_t>(count, 4) * 4; }

class Scheduler {
 public:
  Scheduler(FrontSchedule& schedule, const symbolic::Plan& plan, FrontSchedule::Limits limits)
      : schedule_(schedule), tree_(*plan.tree), symmetric_(plan.symmetric()), limits_(limits) {}

  void run() {
    const std::vector<std::vector<Run>> levels = runs_by_depth();
    place_updates(levels);
    for (auto level = levels.rbegin(); level != levels.rend(); ++level) {
      std::array<std::vector<Run>, kLarge + 1> by_class;
      for (const Run& run : *level) by_class[class_of(run.first)].push_back(run);
      for (int c = 0; c < kLarge; ++c) launch_runs(by_class[c], kClasses[c].threads);
      launch_large(by_class[kLarge]);
    }
  }

 private:
  int class_of(int front) const {
    const int rows = tree_.fronts[front].rows();
    int c = 0;
    while (c < kLarge && rows > kClasses[c].threads) ++c;
    if (c == kLarge) return c;
    const std::size_t bytes = sizeof(double) * chip_size(rows, kClasses[c].threads, symmetric_);
    return bytes <= limits_.shared_bytes ? c : kLarge;
  }

  std::vector<std::vector<Run>> runs_by_depth() const {
    const std::vector<Run> runs = cut_into_runs(tree_, [&](int first, int end) {
      const int c = class_of(first);
      return c != kLarge && c == class_of(end - 1) && end - first <= kClasses[c].longest_run;
    });
    std::vector<std::vector<Run>> levels;
    std::vector<std::size_t> depth(runs.size(), 0);
    for (std::size_t r = runs.size(); r-- > 0;) {
      assert(runs[r].parent == symbolic::kNoParent || runs[r].parent > static_cast<int>(r));
      if (runs[r].parent != symbolic::kNoParent) depth[r] = depth[runs[r].parent] + 1;
      if (depth[r] == levels.size()) levels.emplace_back();
      levels[depth[r]].push_back(runs[r]);
    }
    return levels;
  }

  void place_updates(const std::vector<std::vector<Run>>& levels) {
    std::int64_t& total = schedule_.work_size;
    for (const std::size_t half : {0, 1}) {
      const std::int64_t start = total;
      for (std::size_t depth = half; depth < levels.size(); depth += 2) {
        std::int64_t end = start;
        for (const Run& run : levels[depth]) end = aligned(place_run(run, end));
        total = std::max(total, end);
      }
    }
  }

  // Assigns an offset in the workspace to the update of each front of `run`. The updates form a
  // stack that starts at `top`, so a front's update reuses the memory of its children in the run.
  // Returns the end of the workspace that the run needs.
  std::int64_t place_run(const Run& run, std::int64_t top) {
    std::int64_t peak = top;
    for (int s = run.first; s < run.end; ++s) {
      const Front& front = tree_.fronts[s];
      for (const int child : tree_.children[s]) {
        if (child >= run.first) top = std::min(top, schedule_.fronts[child].update.offset);
      }
      const std::int64_t pitch = class_of(s) == kLarge ? aligned(front.rows()) : 0;
      assert(pitch == 0 || (run.end == run.first + 1 && top == aligned(top)));
      schedule_.fronts[s].update = {top, front.boundary_start, front.boundary,
                                    static_cast<int>(pitch)};
      top += pitch > 0 ? pitch * front.rows() : packed_size(front.boundary, symmetric_);
      peak = std::max(peak, top);
    }
    return peak;
  }

  // Creates a launch, lets `fill` add jobs to it, and appends it to the schedule unless it is
  // empty.
  template <class Fill>
  void launch(Kind kind, const Fill& fill) {
    const int first_job = static_cast<int>(schedule_.jobs.size());
    Launch made{kind, {first_job, first_job}, 0, 0, 0};
    fill(made);
    if (made.items > 0) schedule_.launches.push_back(made);
  }

  void add_job(Launch& to, int items, Range fronts, const Product& product = {}) {
    if (items == 0) return;
    schedule_.jobs.push_back({to.items, fronts, product});
    to.items += items;
    ++to.jobs.end;
  }

  void launch_runs(const std::vector<Run>& runs, int threads) {
    launch(Kind::runs, [&](Launch& made) {
      made.threads = threads;
      for (const Run& run : runs) {
        add_job(made, 1, {run.first, run.end});
        for (int s = run.first; s < run.end; ++s) {
          made.most_rows = std::max(made.most_rows, tree_.fronts[s].rows());
        }
      }
    });
  }

  void launch_large(const std::vector<Run>& runs) {
    const auto launch_each = [&](Kind kind, const auto& items_of) {
      launch(kind, [&](Launch& made) {
        for (const Run& run : runs) {
          add_job(made, items_of(schedule_.fronts[run.first]), {run.first, run.end});
        }
      });
    };
    launch_each(Kind::assemble, [](const FrontRecord& record) {
      return ceil_div(record.front.rows(), kColumnsToAssemble);
    });
    launch_each(Kind::add_entries, [](const FrontRecord& record) {
      return ceil_div(record.entries.size(), kEntriesToAdd);
    });

    const auto steps_of = [&](const Run& run) {
      return symbolic::DenseSteps<kPanelWidth>(tree_.fronts[run.first], symmetric_);
    };
    int panels = 0;
    for (const Run& run : runs) panels = std::max(panels, steps_of(run).panels());
    std::vector<Job> products;
    for (int step = 0; step < panels; ++step) {
      launch(Kind::panel, [&](Launch& made) {
        for (const Run& run : runs) {
          if (step >= steps_of(run).panels()) continue;
          const Range fronts{run.first, run.end};
          const Range panel = steps_of(run).panel(step);
          add_job(made, std::max(1, ceil_div(panel.begin, kPanelRows)), fronts, {{}, {}, panel});
          steps_of(run).for_each_product_after(step, [&](const Product& product) {
            products.push_back({0, fronts, product});
          });
        }
      });
      launch_products(std::exchange(products, {}));
    }
    for (const Run& run : runs) {
      products.push_back({0, {run.first, run.end}, steps_of(run).boundary_update()});
    }
    launch_products(products);
  }

  bool suits_library(const Product& product) const {
    const int edge = std::min({product.rows.size(), product.columns.size(), product.pivots.size()});
    return edge >= kLibraryEdge && product.multiplications() * limits_.blocks >= kLibraryWork;
  }

  void launch_products(const std::vector<Job>& products) {
    launch(Kind::product, [&](Launch& made) {
      for (const auto& [unused, fronts, product] : products) {
        if (suits_library(product)) continue;
        const int tiles = ceil_div(product.rows.size(), kProductTile) *
                          ceil_div(product.columns.size(), kProductTile);
        add_job(made, tiles, fronts, product);
      }
    });
    for (const Job& job : products) {
      if (!suits_library(job.product)) continue;
      const auto call = [&](const Product& product) {
        launch(Kind::library_product, [&](Launch& made) { add_job(made, 1, job.fronts, product); });
      };
      if (symmetric_) {
        job.product.for_each_strip(kLibraryStrip, call);
      } else {
        call(job.product);
      }
    }
  }

  FrontSchedule& schedule_;
  const symbolic::FrontTree& tree_;
  bool symmetric_;
  FrontSchedule::Limits limits_;
};

}  // namespace

FrontSchedule::FrontSchedule(const symbolic::Plan& plan, const PatternView& pattern,
                             Limits limits) {
  const symbolic::FrontTree& tree = *plan.tree;
  for (int s = 0; s < tree.size(); ++s) {
    const Front& front = tree.fronts[s];
    const std::int64_t columns_end = plan.lower.value_start[front.first_pivot + front.pivots];
    fronts.push_back({front,
                      {tree.entry_start[s], tree.entry_start[s + 1]},
                      {tree.children.start[s], tree.children.start[s + 1]},
                      columns_end - 1 + std::int64_t{front.boundary} * (front.boundary - 1) / 2,
                      {}});
  }
  for (const auto& [entry, row, column] : tree.entries) {
    entries.push_back({pattern.source(entry), row, column});
  }
  Scheduler(*this, plan, limits).run();
  for (const int child : tree.children.target) children.push_back(fronts[child].update);
}

std::shared_ptr<const FrontSchedule> FrontSchedule::cached(const symbolic::Plan& plan,
                                                           const Pattern& pattern, Limits limits) {
  struct Item {
    std::size_t bytes() const {
      const auto of = [](const auto& array) { return array.size() * sizeof array.front(); };
      return of(schedule.fronts) + of(schedule.children) + of(schedule.entries) +
             of(schedule.jobs) + of(schedule.launches);
    }

    std::tuple<Serial, Serial, std::size_t, int> key;
    FrontSchedule schedule;
  };
  // The cache is deliberately never destroyed, so that it stays usable while the program exits.
  static auto* const recent =
      new Recent<Item>(/*most_items=*/32, /*most_bytes=*/std::size_t{16} << 20);

  const std::tuple key(pattern.serial, plan.serial, limits.shared_bytes, limits.blocks);
  const auto make = [&] {
    return std::make_shared<const Item>(Item{key, {plan, pattern.host_view(), limits}});
  };
  const auto item =
      pattern.serial == Serial::none || plan.serial == Serial::none
          ? make()
          : recent->find_or_make([&](const Item& known) { return known.key == key; }, make);
  return {item, &item->schedule};
}

}  // namespace sungpu::cuda
