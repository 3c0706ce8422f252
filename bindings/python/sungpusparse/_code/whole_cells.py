"""Writes the kernel that takes each cell from its start to its end; see whole_cells.cuh.

A cell has one thread if it is small, and otherwise a *team* of lanes.

The lanes of a warp must run the same instructions. So a function is cut into *tasks*, each of which
gives one result or one term that several others need. Tasks whose expressions have the same shape,
as those of a grid's points or of all second-order reactions do, form a *group*. The lanes share out
a group's tasks, and look up in tables what differs between them.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby, pairwise
from typing import Any

from .._tracing.graph import ONE, ZERO, Graph, Node
from .._tracing.system import System
from .cuda import expression, literal, statements
from .elimination import Elimination, Sums, by_length, plan_elimination
from .listing import Listing

_WARP = 32
_SHARED_DOUBLES = 48 * 1024 // 8  # what a thread block may have on every GPU
_MOST_STATEMENTS = 10_000  # Compiling more takes longer than most integrations.

# With more products in its factorisation, a model is faster in the integrator's rounds.
MOST_PRODUCTS = 20_000

# One thread takes a cell of up to so many values, of which its registers hold about a hundred and
# its cache the rest. The manual's page on performance has the times on either side.
MOST_VALUES_OF_THREAD = 650

# A shared term is computed again by each task that needs it, if it costs no more than this.
_MOST_REPEATED = 3
_CHEAP = ("add", "sub", "mul", "neg", "fabs", "lt", "le", "eq", "select")

_INPUTS = "const Inputs& in"
Location = tuple[str, int]  # an array of Inputs, and an index


def write_kernel(system: System, stages: int, parameters: int) -> Listing | None:
    """Returns None if the model is too large. BDF has 0 `stages`."""
    unknowns = system.n * system.parts
    if _vectors(system, stages) * unknowns < MOST_VALUES_OF_THREAD:
        plan = plan_elimination(system.n, system.places, MOST_PRODUCTS, in_few_stages=False)
        if plan and (listing := _write(system, plan, 1, stages, parameters)):
            return listing

    # Lanes repeat the control logic, but more of them get a cell out of shared memory sooner.
    lanes = min(max(1 << ((unknowns - 1) // 3).bit_length(), 8), _WARP)
    plan = plan_elimination(system.n, system.places, MOST_PRODUCTS)
    return _write(system, plan, lanes, stages, parameters) if plan else None


def _vectors(system: System, stages: int) -> int:
    """Returns how many vectors a CellOnChip has."""
    before_rates = 12 if stages == 0 else 11 if stages == 4 else 5 + stages
    return before_rates + (2 if not system.is_autonomous else 0 if stages else 1)


def _write(
    system: System, plan: Elimination, lanes: int, stages: int, parameters: int
) -> Listing | None:
    graph, n, unknowns = system.graph, system.n, system.n * system.parts
    most_values = MOST_VALUES_OF_THREAD if lanes == 1 else _SHARED_DOUBLES * lanes // _WARP

    # The factors end with a zero, which pads the sums.
    zero = len(plan.positions)
    pitch = _vectors(system, stages) * unknowns + zero + 1
    if pitch > most_values:
        return None

    matrix = [ONE] * n + [ZERO] * (zero + 1 - n)
    for place, entry in zip(system.places, system.jacobian, strict=True):
        term = graph.apply("mul", graph.input("scale"), entry)
        matrix[plan.positions[place]] = graph.apply("sub", matrix[plan.positions[place]], term)
    coupling = system.coupling() if stages else []
    constants = system.constants_of([system.all_rates, matrix, coupling])

    writer = _Writer(graph, lanes, zero)
    writer.function("prepare", list(constants), {})
    writer.function("rates", system.all_rates, constants)
    writer.function("matrix", matrix, constants)
    writer.function("coupling", coupling, constants, adds=True)
    _write_sweeps(writer, system, plan)

    terms = max(writer.terms, 0 if stages else n)
    pitch += len(constants) + terms
    if lanes > 1:
        pitch += (lanes - pitch) % 16  # The teams of a warp start in different banks.
    if pitch > most_values or writer.statements > _MOST_STATEMENTS:
        return None

    # Shared memory holds about twelve warps of teams, so their registers are held to as many. The
    # smallest models are held to 128 registers, which makes them a fifth faster.
    threads, blocks = (_WARP, 12) if lanes > 1 else (2 * _WARP, 8 if unknowns <= 3 else 1)
    tables, members = "\n".join(writer.tables), "\n".join(writer.members)
    source = f"""#include "whole_cells.cuh"
{tables}
struct Model {{
using Team = Lanes<{lanes}>;
static constexpr int kSystem = {n}, kParts = {system.parts}, kParameters = {parameters};
static constexpr int kConstants = {len(constants)}, kTerms = {terms}, kEntries = {zero + 1};
static constexpr int kStages = {stages}, kPitch = {pitch};
static constexpr bool kAutonomous = {int(system.is_autonomous)};
{members}
}};
SUNGPU_DEFINE_INTEGRATE(Model, {threads}, {blocks})
"""
    return Listing(source, {"integrate": (threads, threads // lanes, 1)})


def _write_sweeps(writer: "_Writer", system: System, plan: Elimination) -> None:
    rows: Sums = {i: [] for i in range(system.n)}
    columns: Sums = {j: [] for j in range(system.n)}
    for i, j in sorted({*system.places, *((i, i) for i in range(system.n))}):
        rows[i].append((plan.positions[i, j], j))
        columns[j].append((plan.positions[i, j], i))
    writer.sweep("rows", [(rows, "a")])
    writer.sweep("columns", [(columns, "a")])
    writer.sweep("forward", [(stage.forward, "a") for stage in plan.stages])
    writer.sweep("backward", [(stage.backward, "a") for stage in reversed(plan.stages)])
    steps = [((stage.multipliers, "a"), (stage.updates, "b")) for stage in plan.stages]
    writer.sweep("eliminate", [step for pair in steps for step in pair])


class _Writer:
    def __init__(self, graph: Graph, lanes: int, zero: int) -> None:
        self.tables: list[str] = []
        self.members: list[str] = []
        self.terms = 0  # the most shared terms that a function stores
        self.statements = 0
        self._graph = graph
        self._lanes = lanes
        self._zero = zero

    def function(
        self, name: str, results: Sequence[Node], constants: Mapping[Node, int], adds: bool = False
    ) -> None:
        """Writes name(in, out), which stores or adds the results."""
        if self._lanes > 1:
            stored = {node: ("c", index) for node, index in constants.items()}
            return self._by_levels(name, results, stored, adds)
        store = "out[{0}] += {1};" if adds else "out[{0}] = {1};"
        code = statements(self._graph, dict(enumerate(results)), constants, store)
        self.statements += code.count("\n")
        self.members += [
            f"SUNGPU_INLINE static void {name}({_INPUTS}, double* out) {{",
            f"const auto [t, scale, y, k, c, p, tables, terms] = in;\n{code}\n}}",
        ]

    def _by_levels(
        self, name: str, results: Sequence[Node], stored: Mapping[Node, Location], adds: bool
    ) -> None:
        known = dict(stored)
        calls = []
        levels = _shared_terms(self._graph, results, stored)
        for number, level in enumerate(levels):
            tasks = dict(enumerate(level, len(known) - len(stored)))
            self._level(f"{name}_{number}", tasks, known, False)
            known.update({node: ("terms", index) for index, node in tasks.items()})
            calls += [f"{name}_{number}(in, in.terms);", "Team::sync();"]
        self.terms = max(self.terms, len(known) - len(stored))
        self._level(f"{name}_results", dict(enumerate(results)), known, adds)
        self.members += [f"SUNGPU_INLINE static void {name}({_INPUTS}, double* out) {{", *calls]
        self.members += [f"{name}_results(in, out);", "}"]

    def sweep(self, name: str, steps: Iterable[tuple[Sums, str]]) -> None:
        """Writes name(a, b), which gives each step's sums to the Sweep that the step names."""
        self.members += [
            "template <class A, class B = int>",
            f"SUNGPU_INLINE static void {name}(const A& a, const B& b = 0) {{",
        ]
        for sums, sweep in steps:
            targets = by_length(sums)
            passes = [targets[k : k + self._lanes] for k in range(0, len(targets), self._lanes)]
            for width, alike in groupby(passes, key=lambda own: len(sums[own[0]])):
                own = [target for one_pass in alike for target in one_pass]
                pairs = [_padded(sums[target], width, self._zero, sums[own[0]]) for target in own]
                words = own + [
                    a | b << 16 for column in zip(*pairs, strict=True) for a, b in column
                ]
                table = self._table("unsigned", [8 * word for word in words])
                self.members.append(f"{sweep}.template run<{len(own)}, {width}>({table});")
                self.statements += (1 + width) * self._copies(len(own))
            self.members += ["Team::sync();"] if sums else []
        self.members.append("}")

    def _level(
        self, name: str, tasks: Mapping[int, Node], known: Mapping[Node, Location], adds: bool
    ) -> None:
        groups: dict[tuple[Any, ...], list[list[Any]]] = defaultdict(list)
        for index, node in tasks.items():
            shape, leaves = _shape_of(self._graph, node, known)
            groups[shape].append([index, *leaves])

        self.members += [
            f"SUNGPU_INLINE static void {name}({_INPUTS}, double* __restrict__ out) {{",
            "const double* tables = in.tables;",
        ]
        for shape, members in groups.items():
            columns = iter(zip(*members, strict=True))
            self.members += [
                f"Team::scatter<{len(members)}>(out, [&](int task, bool is_own) {{",
                f"const int target = {self._index(next(columns))};",
            ]
            for number, (kind, *operands) in enumerate(shape):
                if operands:
                    value = expression(kind, [f"v{operand}" for operand in operands])
                elif kind == "const":
                    value = self._number(next(columns))
                else:
                    place = self._index(next(columns))
                    value = f"in.{kind}" if kind in ("t", "scale") else f"in.{kind}[{place}]"
                self.members.append(f"const double v{number} = {value};")
            old = "(is_own ? out[target] : 0) + " if adds else ""
            self.members.append(f"return Store{{{{8U * target}}, {old}v{len(shape) - 1}}};\n}});")
            self.statements += len(shape) * self._copies(len(members))
        self.members.append("}")

    def _copies(self, tasks: int) -> int:
        """Returns how often Lanes::scatter has a task's code."""
        return tasks if self._lanes == 1 else min(-(-tasks // self._lanes), 4)

    def _index(self, column: Sequence[int]) -> str:
        strides = {b - a for a, b in pairwise(column)}
        if len(strides) <= 1:
            return f"{column[0]} + {next(iter(strides), 0)} * task"
        return self._table("int", column) + "[task]"

    def _number(self, column: Sequence[float]) -> str:
        literals = [literal(value) for value in column]
        return (
            literals[0] if len(set(literals)) == 1 else self._table("double", literals) + "[task]"
        )

    def _table(self, kind: str, values: Iterable[object]) -> str:
        name = f"table_{len(self.tables)}"
        self.tables.append(f"__device__ const {kind} {name}[] = {{{', '.join(map(str, values))}}};")
        return name


def _padded(
    pairs: list[tuple[int, int]], width: int, zero: int, longest: list[tuple[int, int]]
) -> list[tuple[int, int]]:
    """Pads a sum with products of zero and a value that no lane writes during this step."""
    return pairs + [(zero, other) for _, other in longest[len(pairs) : width]]


def _shared_terms(
    graph: Graph, results: Sequence[Node], stored: Mapping[Node, Location]
) -> list[list[Node]]:
    """Returns the terms that get a task of their own. Each needs only those of earlier levels."""
    nodes = [node for node in graph.needed_for(results, stored) if node not in stored]
    uses = Counter([*results, *(a for node in nodes for a in set(graph.arguments(node)))])
    cost: Counter[Node] = Counter()  # of computing a node from the shared terms
    depth: Counter[Node] = Counter()  # the levels that must be done before a node can be used
    levels: dict[int, list[Node]] = defaultdict(list)
    for node in nodes:
        arguments = set(graph.arguments(node))
        if not arguments:
            continue
        own = 1 if graph.name(node) in _CHEAP else 1 + _MOST_REPEATED
        cost[node] = own + sum(cost[argument] for argument in arguments)
        depth[node] = max(depth[argument] for argument in arguments)
        if uses[node] > 1 and cost[node] > _MOST_REPEATED:
            levels[depth[node]].append(node)
            cost[node] = 0
            depth[node] += 1
    return [levels[number] for number in sorted(levels)]


def _shape_of(
    graph: Graph, root: Node, known: Mapping[Node, Location]
) -> tuple[tuple[Any, ...], list[Any]]:
    """Returns a task's operations without their leaves' indices and values, and then those."""
    shape: list[tuple[Any, ...]] = []
    leaves = []
    numbers: dict[Node, int] = {}
    for node in graph.needed_for([root], known):
        if node in known or not graph.arguments(node):
            kind, leaf = known.get(node) or graph.operations[node]
            shape.append((kind,))
            leaves.append(leaf)
        else:
            shape.append((graph.name(node), *(numbers[a] for a in graph.arguments(node))))
        numbers[node] = len(shape) - 1
    return tuple(shape), leaves
