"""Finds where a model switches from one formula to another."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .graph import COMPARISONS, ROUNDINGS, Graph, Node, Source

_SWITCHES = ("lt", "le", "search", *ROUNDINGS)
_MOST_SWITCHES = 1_000_000

Line = tuple[Any, Any]  # a slope and an intercept in time, for each of some intervals


def switches_by_time(graph: Graph, rates: Sequence[Node]) -> list[Node]:
    """Returns the switches that depend on nothing but the time, each after those that it needs."""
    return [
        node
        for node in graph.needed_for(rates)
        if graph.name(node) in _SWITCHES and graph.sources[node] & ~Source.TABLES == Source.TIME
    ]


def switching_times(
    graph: Graph, switches: Sequence[Node], start: float, end: float
) -> NDArray[np.float64]:
    """Returns the times between two ends at which those switches act.

    A step may be longer than a pulse, and then miss it altogether. These times are therefore made
    stops. They are found for any argument that is piecewise linear, such as t / 60 or t % 24.
    """
    margin = 1e-9 * max(abs(start), abs(end))  # A switch at either end counts too.
    start, end = start - margin, end + margin
    times = np.array([start, end])
    for node in switches:
        name, arguments = graph.name(node), graph.arguments(node)
        lines = _lines(graph, arguments, (times[:-1] + times[1:]) / 2)
        if lines is None:
            continue
        slope, intercept = lines[0] - lines[1] if name in COMPARISONS else lines[0]
        low, high = np.sort([slope * times[:-1] + intercept, slope * times[1:] + intercept], axis=0)

        # The levels that each interval crosses have consecutive numbers.
        if name in ROUNDINGS:
            levels, first, last = None, np.floor(low) + 1, np.ceil(high)
        else:
            levels = _bends(graph, arguments) if name == "search" else np.zeros(1)
            first, last = np.searchsorted(levels, low, "right"), np.searchsorted(levels, high)
        counts = np.where(last > first, last - first, 0)
        if counts.sum() > _MOST_SWITCHES:
            raise ValueError(f"f switches more than {_MOST_SWITCHES:,} times within t_span")
        interval = np.repeat(np.arange(len(counts)), counts.astype(int))
        numbers = first[interval] + np.arange(len(interval)) - np.searchsorted(interval, interval)
        crossed = numbers if levels is None else levels[numbers]
        roots = _exactly(graph, node, (crossed - intercept[interval]) / slope[interval])
        times = np.union1d(times, roots.clip(start, end))
    return times[1:-1]


def _exactly(graph: Graph, switch: Node, roots: NDArray[np.float64]) -> NDArray[np.float64]:
    """Moves each root by a few roundings, if its two neighbours are on one side of the switch."""
    reach = 4
    near = roots[:, None] + np.arange(-reach, reach + 1) * np.abs(np.spacing(roots))[:, None]
    values = graph.evaluate([switch], {graph.input("t"): near})[switch]
    first_after = np.argmax(values != values[:, :1], axis=1)
    is_right = np.isin(first_after, (0, reach, reach + 1))
    return np.asarray(np.where(is_right, roots, near[np.arange(len(roots)), first_after]))


def _bends(graph: Graph, arguments: Sequence[Node]) -> NDArray[np.float64]:
    """Returns the points of a table of np.interp at which it does not go straight on."""
    first, count = (int(graph.value(node)) for node in arguments[1:])
    points = graph.tables[first:][:count]
    starts, values, slopes = graph.tables[first + count :][: 3 * count + 3].reshape(-1, 3).T
    arrivals = values[:-1] + slopes[:-1] * (points - starts[:-1])
    return np.extract((slopes[1:] != slopes[:-1]) | (arrivals != values[1:]), points)


def _lines(graph: Graph, nodes: Sequence[Node], middles: Any) -> NDArray[np.float64] | None:
    """Returns each node's Line in the intervals around `middles`, or None if one is curved."""
    values = graph.evaluate(nodes, {graph.input("t"): middles})
    lines: dict[Node, Line | None] = {}
    for node in graph.needed_for(nodes):
        inner = [lines[argument] for argument in graph.arguments(node)]
        known = [line for line in inner if line is not None]
        inputs = [values[argument] for argument in graph.arguments(node)]
        is_curved = len(known) < len(inner)
        lines[node] = None if is_curved else _line(graph.name(node), values[node], inputs, known)
    found = [line for node in nodes if (line := lines[node]) is not None]
    if len(found) < len(nodes):
        return None
    return np.array([np.broadcast_arrays(*line, middles)[:2] for line in found], float)


def _line(name: str, value: Any, inputs: list[Any], inner: list[Line]) -> Line | None:
    if name == "t":
        return 1.0, 0.0
    if name in _SWITCHES or not any(np.any(slope) for slope, _ in inner):
        return 0.0, value
    (a, b), (c, d) = inner[-2:] if len(inner) > 1 else 2 * inner
    match name:
        case "add":
            return a + c, b + d
        case "sub":
            return a - c, b - d
        case "neg":
            return -a, -b
        case "mul" if not np.any(a * c):
            return a * d + b * c, b * d
        case "select":
            return np.where(inputs[0], a, c), np.where(inputs[0], b, d)
    return None


def has_moving_jump(graph: Graph, rates: Sequence[Node], moving: Source) -> bool:
    """Whether the rates jump at a time that depends on the inputs `moving`.

    The sensitivity equations lack the term for such a jump. Both sides of each switch are compared
    at a point where it acts, which is sought from an arbitrary one.
    """
    nodes = graph.needed_for(rates)
    switches = [
        node
        for node in nodes
        if graph.name(node) in ("lt", "le", *ROUNDINGS)
        and graph.varies(node)
        and graph.sources[node] & moving
    ]
    if not switches or any(graph.name(node) in ROUNDINGS for node in switches):
        return bool(switches)
    inputs = [node for node in nodes if graph.name(node) in ("t", "y", "p")]
    start = dict(zip(inputs, np.random.default_rng(0).uniform(0.5, 1.5, len(inputs)), strict=True))
    usual = graph.evaluate(rates, start)
    choices = [graph.arguments(node) for node in nodes if graph.name(node) == "select"]

    for switch in switches:
        point = _point_of_switch(graph, switch, start)
        if point is None:
            continue
        # In `a & b`, one comparison only matters while the other holds.
        joined = {node for choice in choices if switch in choice for node in choice}
        point |= {
            node: np.array([[0.0], [1]]) for node in joined if graph.name(node) in COMPARISONS
        }
        sides = graph.evaluate(rates, {**point, switch: np.array([0.0, 1])})
        for rate in rates:
            values = np.broadcast_to(sides[rate], (2, 2))
            size = np.fmax(abs(usual[rate]), np.abs(values).max())
            if np.isfinite(size) and np.abs(np.diff(values)).max() > 1e-6 * size:
                return True
    return False


def _point_of_switch(graph: Graph, switch: Node, start: dict[Node, Any]) -> dict[Node, Any] | None:
    """Moves one input that varies, by the secant method, until both sides of a switch are equal."""
    a, b = graph.arguments(switch)
    moved = next(
        node for node in graph.needed_for([switch]) if node in start and graph.varies(node)
    )

    def gap(x: float) -> float:
        values = graph.evaluate([a, b], {**start, moved: x})
        return float(values[a] - values[b])

    old, x = start[moved], 1.01 * start[moved]
    for _ in range(100):
        old_gap, new_gap = gap(old), gap(x)
        if new_gap == 0 or abs(x - old) <= 1e-12 * abs(x):
            return {**start, moved: x}
        if not abs(new_gap - old_gap) > 0:
            break
        old, x = x, x - new_gap * (x - old) / (new_gap - old_gap)
    return None
