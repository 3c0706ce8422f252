"""Checks the options of `solve`, and puts them into the form that the integrator takes."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._arrays import Array, doubles, on_host
from ._tracing.graph import Graph, Node
from ._tracing.trace import trace

Values = tuple[float, ...]
Mass = tuple[tuple[int, ...], tuple[int, ...], Values]  # in CSR, and empty for the identity
EventFunction = Callable[..., Any]


class Settings(NamedTuple):
    """What _native.Integrator.configure reads. An empty sequence stands for the default."""

    method: int
    rtol: float
    atol: Values
    autonomous: bool
    max_step: float
    max_steps: int
    non_negative: tuple[int, ...]
    mass: Mass
    output_times: Values
    stops: Values
    doses: Values
    events: tuple[tuple[int, bool], ...]  # each one's direction, and whether it is terminal
    event_records: int
    event_unknowns: tuple[int, ...]


def ordered_times(name: str, value: Array, may_repeat: bool) -> NDArray[np.float64]:
    times = doubles(name, value)
    if times.ndim != 1:
        raise ValueError(f"{name} must have one dimension, but has the shape {times.shape}")
    gaps = np.diff(times)
    if not np.isfinite(times).all() or np.any(gaps < 0 if may_repeat else gaps <= 0):
        raise ValueError(f"{name} must be finite times in rising order")
    return times


def mass_of(mass: Array, n: int) -> Mass:
    if mass is None:
        return (), (), ()
    if hasattr(mass, "tocoo"):
        entries = mass.tocoo()
        shape, rows, columns = (
            mass.shape,
            on_host("mass", entries.row),
            on_host("mass", entries.col),
        )
        values = doubles("mass", entries.data)
    else:
        dense = doubles("mass", mass)
        dense = np.diag(dense) if dense.shape == (n,) else np.atleast_2d(dense)
        shape, (rows, columns, *_), values = dense.shape, dense.nonzero(), dense[dense != 0]
    if shape != (n, n) or not np.isfinite(values).all():
        raise ValueError(f"mass must be a finite matrix of the shape {(n, n)}, or its diagonal")
    order = np.argsort(rows, kind="stable")
    indptr = np.searchsorted(rows[order], np.arange(n + 1))
    return tuple(indptr.tolist()), tuple(columns[order].tolist()), tuple(values[order].tolist())


def trace_events(
    graph: Graph, events: EventFunction | Sequence[EventFunction], n: int, parameters: int | None
) -> tuple[tuple[Node, ...], tuple[tuple[int, bool], ...]]:
    """Returns the events' functions, and each one's direction and whether it is terminal."""
    nodes: list[Node] = []
    kinds: list[tuple[int, bool]] = []
    for function in events if isinstance(events, Sequence) else [events]:
        results = trace(graph, "events", function, n, parameters)
        direction, terminal = (
            getattr(function, "direction", 0),
            getattr(function, "terminal", False),
        )
        if terminal not in (False, True):
            raise ValueError(f"an event's `terminal` must be True or False, not {terminal!r}")
        if any(graph.name(node) in ("lt", "le", "eq") for node in results):
            raise ValueError("events must give a number that changes its sign, not a comparison")
        nodes += results
        kinds += [(int(np.sign(direction)), bool(terminal))] * len(results)
    return tuple(nodes), tuple(kinds)


def merge_stops(
    stops: NDArray[np.float64], doses: NDArray[np.float64] | None, switches: NDArray[np.float64]
) -> tuple[NDArray[np.float64], NDArray[np.float64] | None]:
    """Adds the times at which the model switches to the caller's stops, with doses of zero."""
    times = np.union1d(stops, switches)
    if doses is None or times.size == stops.size:
        return times, doses
    spread = np.zeros((*doses.shape[:-2], times.size, doses.shape[-1]))
    spread[..., np.searchsorted(times, stops), :] = doses
    return times, spread
