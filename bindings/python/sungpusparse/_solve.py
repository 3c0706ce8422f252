"""Integrates a model that is written as a plain Python function."""

import math
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from . import _options
from ._arrays import Array, choose_space, count_cells, doubles
from ._backends import Backend
from ._batch import Batch, Results
from ._gradients import Sensitivities
from ._options import METHODS, Method, Progress
from ._programs import Model, Trace, model_of
from ._settings import (
    EventFunction,
    Settings,
    mass_of,
    merge_stops,
    ordered_times,
    trace_events,
)
from ._tracing.graph import Graph
from ._tracing.switches import switching_times
from ._tracing.trace import trace

# Whether the gradients by the parameters and by the initial state are wanted.
_GRADIENTS = {False: (False, False), True: (True, False), "y0": (False, True), "all": (True, True)}


@dataclass(frozen=True)
class Solution:
    """What `solve` returns. The axis of the cells is left out if no argument had one.

    Attributes:
        y: The states at the end, in the shape (cells, n). With `t_eval` the shape is (cells, times,
            n), and a time that a cell has not passed through has NaN.
        y_reached: The state at `t_reached`. A cell that fails keeps its last accepted one.
        t_reached: The end of each cell's interval, or where it was stopped or has failed.
        status: 0 if the cell is done, 1 + e if event e has stopped it, and negative if it has
            failed. `status_text` puts it in words.
        evaluations: How often each cell has evaluated f.
        t_event: When each cell first met the event, or NaN. Several events, and `event_records`
            above 1, each add an axis.
        dy_dp: The derivative of `y` by the parameters, with a last axis for those.
        dy_dy0: The same for the initial state.
        steps: The accepted steps of all cells together.
        rejected_steps: The attempts that failed.
    """

    y: Array
    y_reached: Array
    t_reached: Array
    status: Array
    evaluations: Array
    t_event: Array
    dy_dp: Array
    dy_dy0: Array
    steps: int
    rejected_steps: int


def solve(
    f: Callable[..., Any],
    y0: Array,
    t_span: Sequence[Array],
    params: Array = None,
    *,
    rtol: float = 1e-6,
    atol: Array = 1e-12,
    method: Method = "auto",
    t_eval: Array = None,
    gradients: bool | Literal["y0", "all"] = False,
    events: EventFunction | Sequence[EventFunction] | None = None,
    event_records: int = 1,
    stops: Array = None,
    doses: Array = None,
    mass: Array = None,
    non_negative: Array = False,
    max_step: float = math.inf,
    max_steps: int = 500_000,
    progress: Progress = False,
    backend: Backend = "auto",
) -> Solution:
    """Integrates M y' = f(t, y, p) for many *cells*, each of which takes its own steps.

    A cell that fails raises nothing, but shows in the result's `status`. If y0 or params is a
    tensor that requires a gradient, PyTorch can differentiate the result's `y`.

    Args:
        f: Returns the n derivatives of one cell. It is called once, with symbols, and may use
            arithmetic and NumPy's functions. For an `if` on t, y or p it needs np.where.
        y0: The initial states, in the shape (cells, n), or (n,) for all cells.
        t_span: The start and the end. Each is a number, or an array with one for each cell.
        params: The parameters, in the shape (cells, m), or (m,) for all cells. Without them, f may
            be a function of t and y alone.
        rtol: The relative tolerance.
        atol: The absolute tolerance, or one for each unknown.
        method: "bdf", or one of the Rosenbrock methods "rodas3", "rodas4" and "rodas5p". "auto"
            takes the last if the factors are cheap and there are no events, and otherwise BDF.
        t_eval: Rising times at which the states are wanted.
        gradients: True for `dy_dp`, "y0" for `dy_dy0`, or "all" for both.
        events: A function like f whose roots are wanted, or a list of them. As in SciPy, its
            attribute `direction` may be 1 or -1 for only rising or falling ones, and
            `terminal = True` stops the cell.
        event_records: How many times of each event are recorded.
        stops: Rising times at which every cell starts afresh. The times at which f itself switches
            by np.where or np.interp are added by themselves.
        doses: What is added to the state at each stop, in the shape (stops, n) or
            (cells, stops, n). A dose at the start is given, and one at the end is not.
        mass: The constant matrix M, dense or from SciPy, or its diagonal. If it is singular, the
            problem must have index 1, and y0 need only be a guess for the algebraic unknowns.
        non_negative: True, or a flag for each unknown that must not become negative.
        max_step: The longest step.
        max_steps: The most steps from one output time or stop to the next.
        progress: True shows a bar. A function is given the finished and the total number of cells.
        backend: "cuda", "cpu", or "auto" for the GPU if there is one.
    """
    if _tracks_gradients(y0, params):
        arguments = locals().copy()
        from ._torch import solve_differentiably

        return solve_differentiably(solve, **arguments)

    space, device = choose_space(backend, y0=y0, params=params)
    y0 = space.take("y0", y0)
    params = None if params is None else space.take("params", params)
    start, end = _ends_of(t_span)
    doses = None if doses is None else doubles("doses", doses)
    given_cells = count_cells(
        ("y0", y0, 1),
        ("params", params, 1),
        ("t_span", start, 0),
        ("t_span", end, 0),
        ("doses", doses, 2),
    )
    cells, n = 1 if given_cells is None else given_cells, y0.shape[-1]
    m = None if params is None else params.shape[-1]
    by_parameters, by_initial_state = _options.one_of("gradients", gradients, _GRADIENTS)

    graph = Graph()
    rates = trace(graph, "f", f, n, m)
    if len(rates) != n or n == 0:
        raise ValueError(f"f returns {len(rates)} derivatives, but y0 has {n} unknowns in a cell")
    roots, kinds = ((), ()) if events is None else trace_events(graph, events, n, m)
    recorded = tuple(graph.operations), rates, roots, m or 0, by_parameters, by_initial_state
    model = model_of(Trace(*recorded, graph))
    if params is not None and params.ndim == 1:
        _refuse_ambiguous(params, cells, model)

    output_times = () if t_eval is None else _output_times(t_eval, start, end)
    stops, doses = _stops_of(stops, doses, n, graph, model, start, end)
    method_name = _options.method_of(method, model.best_method())
    signs = _options.for_each_unknown("non_negative", non_negative, n)
    settings = Settings(
        METHODS[method_name],
        *_options.tolerances(rtol, atol, n),
        model.system.is_autonomous,
        _longest_step(max_step),
        _options.count("max_steps", max_steps),
        tuple(int(flag != 0) for flag in signs) if any(signs) else (),
        mass_of(mass, n),
        output_times,
        stops,
        () if doses is None or doses.ndim == 3 else tuple(doses.ravel().tolist()),
        kinds,
        _options.count("event_records", event_records),
        tuple(int(i in model.event_unknowns) for i in range(n)) if model.event_unknowns else (),
    )

    params = None if params is None else space.spread(params, (cells, m or 0))
    if by_parameters or by_initial_state:
        _refuse_gradients(settings, by_parameters and params is None and not by_initial_state)
        sensitivities = Sensitivities(
            space,
            space.spread(y0, (cells, n)),
            params if by_parameters else None,
            by_initial_state,
            settings,
        )
        state = sensitivities.initial_state()
    else:
        sensitivities, state = None, space.copy(y0, (cells, n))
    own_doses = doses if doses is not None and doses.ndim == 3 else None
    batch = Batch(space, state, params, start, end, own_doses, graph.tables)
    results = batch.advance(model, device, method_name, settings, progress)

    def give(array: Array) -> Array:
        return (
            None if array is None else space.give(array[0, ...] if given_cells is None else array)
        )

    return _solution(results, not callable(events), sensitivities, give)


def _solution(
    results: Results,
    has_list_of_events: bool,
    sensitivities: Sensitivities | None,
    give: Callable[[Array], Array],
) -> Solution:
    reached, t_event = results.state, results.event_times
    has_outputs = results.outputs is not None
    y = results.outputs if has_outputs else reached
    dy_dp = dy_dy0 = None
    if sensitivities is not None:
        dy_dp, dy_dy0 = sensitivities.gradients(y)
        y, reached = y[..., 0, :], reached[:, 0, :]
    if t_event is not None:
        _, events, records = t_event.shape
        which = slice(None) if has_list_of_events or events > 1 else 0
        t_event = t_event[:, which, slice(None) if records > 1 else 0]
    y = give(y)
    return Solution(
        y=y,
        y_reached=give(reached) if has_outputs else y,
        t_reached=give(results.t_reached),
        status=give(results.status),
        evaluations=give(results.evaluations),
        t_event=give(t_event),
        dy_dp=give(dy_dp),
        dy_dy0=give(dy_dy0),
        steps=results.steps[0],
        rejected_steps=results.steps[1],
    )


def _tracks_gradients(*inputs: Array) -> bool:
    is_tracked = any(getattr(value, "requires_grad", False) for value in inputs)
    return is_tracked and "torch" in sys.modules and sys.modules["torch"].is_grad_enabled()


def _ends_of(t_span: Any) -> tuple[Array, Array]:
    """Returns the start and the end, each of which is NumPy's and has at most the cells' axis."""
    try:
        start, end = t_span
    except (TypeError, ValueError):
        raise ValueError("t_span must be a start and an end") from None
    start, end = doubles("t_span", start), doubles("t_span", end)
    if start.ndim == end.ndim == 0 and not 0 <= float(end) - float(start) < math.inf:
        raise ValueError(f"t_span must be finite and go forwards, but is ({start}, {end})")
    return start, end


def _output_times(t_eval: Array, start: Array, end: Array) -> tuple[float, ...]:
    times = ordered_times("t_eval", t_eval, may_repeat=True)
    if times.size == 0:
        raise ValueError("t_eval is empty")
    for limit, is_outside in (start, np.less), (end, np.greater):
        if limit.ndim == 0 and np.any(is_outside(times, limit)):
            raise ValueError(f"t_eval must lie within t_span, but has times beyond {limit}")
    return tuple(times.tolist())


def _stops_of(
    stops: Array, doses: Array, n: int, graph: Graph, model: Model, start: Array, end: Array
) -> tuple[tuple[float, ...], Array]:
    if stops is None and doses is None and not model.switches:
        return (), None
    stops = ordered_times("stops", () if stops is None else stops, may_repeat=False)
    if doses is not None and doses.shape[-2:] != (stops.size, n):
        raise ValueError(
            f"doses must have {n} values for each of the {stops.size} stops, but has the shape "
            f"{doses.shape}"
        )
    ends = np.append(start, end)
    ends = ends[np.isfinite(ends)]
    if model.switches and ends.size:
        switches = switching_times(graph, model.switches, ends.min(), ends.max())
        stops, doses = merge_stops(stops, doses, switches)
    return tuple(stops.tolist()), doses


def _longest_step(max_step: object) -> float:
    step = _options.number("max_step", max_step)
    if not step > 0:
        raise ValueError(f"max_step must be positive, not {step}")
    return step if step < math.inf else 0


def _refuse_ambiguous(params: Array, cells: int, model: Model) -> None:
    if params.shape[0] == cells > 1 and model.parameters_read == {0}:
        raise ValueError(
            f"params has the shape ({cells},), which gives every cell the same {cells} parameters, "
            "of which only the first is used. For one parameter in each cell, pass params[:, None]"
        )


def _refuse_gradients(settings: Settings, lacks_parameters: bool) -> None:
    if lacks_parameters:
        raise ValueError("gradients=True needs params. For the initial state, pass gradients='y0'")
    if settings.non_negative:
        raise ValueError("gradients cannot be combined with non_negative")
    if any(is_terminal for _, is_terminal in settings.events):
        raise ValueError("gradients cannot be combined with events that are terminal")
