"""Plans a sparse LU factorisation, and its solves, for the lanes of a team.

Lanes wait for each other between two *stages*, so the plan has few of them. A stage takes pivots of
which none has an entry in another's row or column, and which can therefore be eliminated together.
They are chosen by Markowitz's count, with some slack. On a band this gives cyclic reduction. A
single thread waits for no one, and gets less fill without the slack.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import zip_longest

# For each target, the pairs of positions whose products are summed for it.
Sums = dict[int, list[tuple[int, int]]]


@dataclass
class Stage:
    multipliers: Sums  # each entry of L, with the single pair of itself and its pivot
    updates: Sums  # entries of the matrix, with pairs of entries of L and U
    forward: Sums  # unknowns, with pairs of an entry of L and one of the stage's unknowns
    backward: Sums  # the stage's unknowns, with pairs of an entry of U and a later unknown


@dataclass
class Elimination:
    # The position of each entry: first the diagonal, and then the others as a solve reads them.
    positions: dict[tuple[int, int], int]
    stages: list[Stage]
    products: int  # of the factorisation


def plan_elimination(
    n: int, places: Iterable[tuple[int, int]], most: int, in_few_stages: bool = True
) -> Elimination | None:
    """Returns None if the factorisation takes more than `most` products."""
    positions = {(i, i): i for i in range(n)}
    rows: dict[int, set[int]] = {i: set() for i in range(n)}
    columns: dict[int, set[int]] = {j: set() for j in range(n)}

    def position(i: int, j: int) -> int:
        if (i, j) not in positions:
            rows[i].add(j)
            columns[j].add(i)
        return positions.setdefault((i, j), len(positions))

    for place in places:
        position(*place)
    plan = Elimination(positions, [], 0)
    while rows:
        stage = Stage({}, defaultdict(list), defaultdict(list), {})
        for k in _independent_pivots(rows, columns, in_few_stages):
            row, column = sorted(rows.pop(k)), sorted(columns.pop(k))
            plan.products += len(row) * len(column)
            if plan.products > most:
                return None
            stage.backward[k] = [(positions[k, j], j) for j in row]
            for j in row:
                columns[j].remove(k)
            for i in column:
                rows[i].remove(k)
                stage.multipliers[positions[i, k]] = [(positions[i, k], k)]
                stage.forward[i].append((positions[i, k], k))
                for j in row:
                    stage.updates[position(i, j)].append((positions[i, k], positions[k, j]))
        plan.stages.append(stage)
    _order_as_solved(plan, n)
    return plan


def by_length(sums: Sums) -> list[int]:
    """Returns the targets as the lanes take them. Sums of similar length then share a pass."""
    return sorted(sums, key=lambda target: (-len(sums[target]), target))


def _order_as_solved(plan: Elimination, n: int) -> None:
    """Moves the entries that lanes read together side by side, into different banks of memory."""
    new = {i: i for i in range(n)}
    for stage in plan.stages:
        for sums in stage.forward, stage.backward:
            for pairs in zip_longest(*(sums[target] for target in by_length(sums))):
                for entry, _ in filter(None, pairs):
                    new[entry] = len(new)

    def of_factors(sums: Sums) -> Sums:
        return {new[k]: [(new[a], new[b]) for a, b in pairs] for k, pairs in sums.items()}

    def of_solve(sums: Sums) -> Sums:
        return {i: [(new[entry], j) for entry, j in pairs] for i, pairs in sums.items()}

    for stage in plan.stages:
        stage.multipliers, stage.updates = of_factors(stage.multipliers), of_factors(stage.updates)
        stage.forward, stage.backward = of_solve(stage.forward), of_solve(stage.backward)
    plan.positions = {place: new[k] for place, k in plan.positions.items()}


def _independent_pivots(
    rows: dict[int, set[int]], columns: dict[int, set[int]], with_slack: bool
) -> list[int]:
    counts = {k: len(rows[k]) * len(columns[k]) for k in rows}
    most = 2 * min(counts.values()) + 8 if with_slack else min(counts.values())
    pivots: list[int] = []
    touched: set[int] = set()
    for k in sorted(counts, key=counts.__getitem__):
        if counts[k] <= most and k not in touched:
            pivots.append(k)
            touched |= rows[k] | columns[k]
    return pivots
