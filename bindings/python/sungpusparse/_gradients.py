"""Puts the sensitivities into a cell's state, and takes the gradients out of it.

The state has the shape (parts, n), in which the first part is y. Each other part is the derivative
of y by one input, times a *size* of that input. It then has the units of y, and the tolerances of y
say how accurate it is. A parameter's size is its magnitude, or 1 if that is 0, as in
_tracing/system.py. An initial value's size is never less than where its atol takes over from rtol.
"""

import numpy as np

from ._arrays import Array, Space
from ._settings import Settings


class Sensitivities:
    def __init__(
        self, space: Space, y0: Array, params: Array, by_initial_state: bool, settings: Settings
    ) -> None:
        """y0 and params have a row for each cell. `params` is None unless dy/dp is wanted."""
        self._space, self._y0 = space, y0
        self._of_parameters = None if params is None else self._nonzero(abs(params))
        self._of_state = None
        if by_initial_state:
            floor = np.divide(settings.atol, max(settings.rtol, 1e-16)).clip(max=1e100)
            self._of_state = self._nonzero(abs(y0) + space.from_host(floor))

    def initial_state(self) -> Array:
        space, (cells, n) = self._space, self._y0.shape
        parts = [self._y0[:, None, :]]
        if self._of_parameters is not None:
            zero = space.from_host(np.zeros(1))
            parts.append(space.xp.broadcast_to(zero, (cells, self._of_parameters.shape[1], n)))
        if self._of_state is not None:
            unit = space.from_host(np.eye(n))
            parts.append(space.xp.where(unit > 0, self._of_state[:, :, None], unit))
        return space.take("y0", space.xp.concatenate(parts, axis=1))

    def gradients(self, states: Array) -> tuple[Array, Array]:
        """Returns dy/dp and dy/dy0, or None. `states` may have a time axis after the cells'."""
        n = states.shape[-1]
        first_of_state = states.shape[-2] - (0 if self._of_state is None else n)
        return (
            self._unscaled(states[..., 1:first_of_state, :], self._of_parameters),
            self._unscaled(states[..., first_of_state:, :], self._of_state),
        )

    def _nonzero(self, sizes: Array) -> Array:
        return sizes + (sizes == 0)

    def _unscaled(self, parts: Array, sizes: Array) -> Array:
        if sizes is None:
            return None
        sizes = sizes[:, None, :] if parts.ndim == 3 else sizes[:, None, None, :]
        with np.errstate(all="ignore"):
            return self._space.xp.swapaxes(parts, -1, -2) / sizes
