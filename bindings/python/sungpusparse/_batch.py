"""Runs the integrator over the arrays of one call of `solve`."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arrays import Array, Space
from ._backends import leave_idle, take_idle
from ._options import Progress, reporter
from ._programs import Model
from ._settings import Settings


class Results(NamedTuple):
    state: Array
    t_reached: Array
    status: Array
    evaluations: Array
    outputs: Array  # None without output times
    event_times: Array  # None without events
    steps: tuple[int, int]  # accepted and rejected


class Batch(NamedTuple):
    space: Space
    state: Array  # a new array with a row for each cell, which is advanced in place
    params: Array  # with a row for each cell, or None
    start: NDArray[np.float64]
    end: NDArray[np.float64]
    doses: NDArray[np.float64] | None  # those that differ from cell to cell
    tables: NDArray[np.float64]

    def advance(
        self, model: Model, device: int, method: str, settings: Settings, progress: Progress
    ) -> Results:
        space, cells = self.space, self.state.shape[0]
        t_reached = space.empty((cells,))
        status, evaluations = space.empty((cells,), "int32"), space.empty((cells,), "int32")
        outputs = self._outputs(len(settings.output_times))
        event_shape = cells, len(settings.events), settings.event_records
        event_times = space.empty(event_shape) if settings.events else None
        steps = 0, 0
        if cells > 0:
            arrays = [self.state, self.params, self._own(self.start), self._own(self.end)]
            arrays += [t_reached, status, evaluations, outputs, event_times, self._own_doses()]
            steps = self._run(arrays, model, device, method, settings, progress)
        return Results(self.state, t_reached, status, evaluations, outputs, event_times, steps)

    def _run(
        self,
        arrays: list[Array],
        model: Model,
        device: int,
        method: str,
        settings: Settings,
        progress: Progress,
    ) -> tuple[int, int]:
        space, cells = self.space, self.state.shape[0]
        is_plain = not (settings.events or settings.mass[0] or settings.non_negative)
        program = model.program(device, method, is_plain)
        integrator, configured = take_idle(program) or (_native.Integrator(program, device), None)
        integrator.set_stream(*space.stream())
        if configured != settings:
            integrator.configure(settings)
        start, end = (0.0 if time.ndim else float(time) for time in (self.start, self.end))
        with reporter(progress, cells) as report:
            steps: tuple[int, int] = integrator.advance(
                cells,
                (start, end),
                [0 if array is None else space.address(array) for array in arrays],
                0 if self.params is None else self.params.shape[1],
                space.on_host,
                self.tables.tolist(),
                report,
            )
        leave_idle(program, (integrator, settings))
        return steps

    def _outputs(self, times: int) -> Array:
        """The integrator leaves the times before a cell's own start alone."""
        if times == 0:
            return None
        shape = self.state.shape[0], times, *self.state.shape[1:]
        if self.start.ndim == 0:
            return self.space.empty(shape)
        return self.space.copy(self.space.from_host(np.full(1, np.nan)), shape)

    def _own(self, times: NDArray[np.float64]) -> Array:
        if times.ndim == 0:
            return None
        return self.space.spread(self.space.from_host(times), (self.state.shape[0],))

    def _own_doses(self) -> Array:
        """No dose is added to a sensitivity."""
        if self.doses is None or self.doses.size == 0:
            return None
        cells, (_, stops, n) = self.state.shape[0], self.doses.shape
        doses = np.zeros((cells, stops, int(np.prod(self.state.shape[1:]))))
        doses[:, :, :n] = self.doses
        return self.space.from_host(doses)
