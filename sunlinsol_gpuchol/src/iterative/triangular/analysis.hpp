// Turns the Dependencies of a triangular matrix into its Schedule, using the Primitives of
// dependencies.hpp. schedule.hpp defines the words node, term, level, rank and task.
#pragma once

#include <utility>
#include <vector>

#include "iterative/triangular/dependencies.hpp"

namespace sungpu::triangular {

// The nodes (rows, or pieces of long rows) in sorted order. For each node, `key` holds its SortKey,
// and `node` holds its number before the sort.
struct Ranking {
  Buffer<int> key, node;
};

template <class Primitives>
Ranking rank_by_level(const Primitives& run, const Dependencies& graph) {
  Ranking ranking{run.find_levels(graph), {run.executor, graph.row.size()}};
  const int* start = graph.start.data();
  int *key = ranking.key.data(), *node = ranking.node.data();
  run.for_each(graph.nodes(), [=] SUNGPU_HOST_DEVICE(int k) {
    key[k] = SortKey::of(key[k], start[k + 1] - start[k]).code;
    node[k] = k;
  });
  run.sort(ranking.key, ranking.node, graph.nodes() * SortKey::kKeysPerLevel);
  return ranking;
}

// Fills the schedule's arrays `row`, `start`, `column` and `origin` with the graph's nodes, in the
// sorted order of `ranking`.
template <class Primitives>
void reorder(const Primitives& run, Dependencies graph, const Ranking& ranking,
             Schedule& schedule) {
  const int nodes = graph.nodes();
  const int terms = graph.terms();
  const int *node = ranking.node.data(), *old_start = graph.start.data();
  const int *old_row = graph.row.data(), *old_origin = graph.origin.data();
  schedule.start = offsets(run, nodes, [=] SUNGPU_HOST_DEVICE(int r) {
                     return old_start[node[r] + 1] - old_start[node[r]];
                   }).first;
  schedule.row = Buffer<int>(run.executor, nodes);
  schedule.column = Buffer<int>(run.executor, terms);
  schedule.origin = Buffer<int>(run.executor, terms);
  const Buffer<int> ranks(run.executor, nodes);

  const int* start = schedule.start.data();
  int *rank = ranks.data(), *needed = graph.needed.data(), *row = schedule.row.data();
  int *column = schedule.column.data(), *origin = schedule.origin.data();
  run.for_each(nodes, [=] SUNGPU_HOST_DEVICE(int r) {
    rank[node[r]] = r;
    row[r] = old_row[node[r]];
  });
  run.for_each(terms, [=] SUNGPU_HOST_DEVICE(int k) { needed[k] = rank[needed[k]]; });

  // Sorts the off-diagonal entries (terms) of each node by their new column. A node has few terms,
  // so each term finds its sorted position by counting the node's terms with a smaller column.
  run.for_each_term(old_start, nodes, terms, [=] SUNGPU_HOST_DEVICE(int i, int k) {
    const int end = old_start[i + 1];
    int position = start[rank[i]];
    for (int other = old_start[i]; other < end; ++other)
      position += needed[other] < needed[k] ? 1 : 0;
    column[position] = needed[k];
    origin[position] = old_origin[k];
  });
}

// Chooses the node whose solution a warp polls while it waits to start its task, the nodes
// first..end. The choice is the task's latest dependency, then that node's latest dependency, and
// then the same once more. Going back only two dependencies makes the warp start too late, and a
// solve on a grid then takes 11% longer on an H100. A task whose node has more terms than a warp
// loads at once polls no node, because the warp can work on the earlier terms meanwhile.
SUNGPU_HOST_DEVICE inline int node_to_watch(const ScheduleView& t, int first, int end) {
  const auto latest_needed = [&](int r) {
    return r >= 0 && t.start[r] < t.start[r + 1] ? t.column[t.start[r + 1] - 1] : Task::kNoNode;
  };
  int latest = Task::kNoNode;
  if (t.start[first + 1] - t.start[first] > kTermsPerLane * kTaskLanes) return latest;
  for (int r = first; r < end; ++r) {
    if (latest_needed(r) > latest) latest = latest_needed(r);
  }
  return latest_needed(latest_needed(latest));
}

// Divides the sorted nodes into tasks, each of which is the work of one warp. A task begins
// wherever the SortKey changes, and at each multiple of the number of nodes that fill a warp.
// Returns, for each node, the number of tasks that begin before it.
template <class Primitives>
Buffer<int> form_tasks(const Primitives& run, const Ranking& ranking, Schedule& schedule) {
  const ScheduleView t = schedule.view();
  const int* key = ranking.key.data();
  auto [tasks_before, tasks] = offsets(run, t.nodes, [=] SUNGPU_HOST_DEVICE(int r) {
    return r % (kTaskLanes / SortKey{key[r]}.lanes()) == 0 || key[r] != key[r - 1] ? 1 : 0;
  });
  schedule.tasks = Buffer<Task>(run.executor, tasks);

  const int* before = tasks_before.data();
  Task* task = schedule.tasks.data();
  run.for_each(t.nodes, [=] SUNGPU_HOST_DEVICE(int first) {
    if (before[first + 1] == before[first]) return;
    int end = first + 1;
    while (end < t.nodes && before[end + 1] == before[end]) ++end;
    task[before[first]] = {first, end, {key[first]}, node_to_watch(t, first, end)};
  });
  return std::move(tasks_before);
}

template <class Primitives>
std::vector<Level> list_levels(const Primitives& run, const Ranking& ranking, ScheduleView t,
                               const int* tasks_before) {
  const int* key = ranking.key.data();
  const int depth = SortKey{run.executor->download_one(key + t.nodes - 1)}.level() + 1;
  const Buffer<Level> levels(run.executor, depth + 1);
  Level* level = levels.data();
  run.for_each(t.nodes + 1, [=] SUNGPU_HOST_DEVICE(int r) {
    const SortKey mine = r < t.nodes ? SortKey{key[r]} : SortKey::of(depth, 0);
    if (r > 0 && SortKey{key[r - 1]}.level() == mine.level()) return;
    const int last = first_at_least(key, r, t.nodes, SortKey::of(mine.level() + 1, 0).code) - 1;
    level[mine.level()] = {r, t.start[r], tasks_before[r], static_cast<std::int16_t>(mine.lanes()),
                           static_cast<std::int16_t>(SortKey{key[last]}.lanes())};
  });
  std::vector<Level> on_host(levels.size());
  levels.download(on_host.data());
  return on_host;
}

template <class Primitives>
Schedule sorted_by_level(const Primitives& run, Dependencies graph) {
  const Ranking ranking = rank_by_level(run, graph);
  Schedule schedule;
  reorder(run, std::move(graph), ranking, schedule);
  const Buffer<int> tasks_before = form_tasks(run, ranking, schedule);
  schedule.levels = list_levels(run, ranking, schedule.view(), tasks_before.data());

  return schedule;
}

}  // namespace sungpu::triangular
