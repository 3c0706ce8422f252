"""The models that the benchmark of the Python package times."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.integrate import solve_ivp

Doubles = NDArray[np.float64]


class Problem(NamedTuple):
    f: Callable[..., Any]
    y0: Doubles
    span: tuple[float, float]
    params: Doubles

    def reference(self, cells: NDArray[np.int_]) -> Doubles:
        """Returns some cells' final states from SciPy, at far tighter tolerances than ours."""
        options: dict[str, Any] = {"method": "LSODA", "rtol": 1e-13, "atol": 1e-19}
        runs = [
            solve_ivp(self.f, self.span, self.y0[cell], args=(self.params[cell],), **options)
            for cell in cells
        ]
        return np.array([run.y[:, -1] for run in runs])


def robertson(cells: int) -> Problem:
    def f(t: Any, y: Any, k: Any) -> Any:
        net, fast = k[0] * y[0] - k[2] * y[1] * y[2], k[1] * y[1] * y[1]
        return [-net, net - fast, fast]

    scales = 1 + np.sin(np.arange(3) + 37.0 * np.arange(cells)[:, None]) / 2
    return Problem(f, np.tile([1.0, 0, 0], (cells, 1)), (0, 1e5), scales * [0.04, 3e7, 1e4])


def brusselator(cells: int, points: int = 50) -> Problem:
    diffusion = 0.02 * (points + 1) ** 2

    def f(t: Any, y: Any, p: Any) -> Any:
        u, v = y[:points], y[points:]
        u_walled, v_walled = np.concatenate([[1.0], u, [1.0]]), np.concatenate([[3.0], v, [3.0]])
        growth = u * u * v
        du = 1 + growth - (p[0] + 1) * u + diffusion * (u_walled[:-2] - 2 * u + u_walled[2:])
        dv = p[0] * u - growth + diffusion * (v_walled[:-2] - 2 * v + v_walled[2:])
        return np.concatenate([du, dv])

    x = np.arange(1, points + 1) / (points + 1)
    y0 = np.concatenate([1 + np.sin(2 * np.pi * x), np.full(points, 3.0)])
    return Problem(f, np.tile(y0, (cells, 1)), (0, 10), np.linspace(2, 4, cells)[:, None])


def chain(cells: int, n: int) -> Problem:
    """Reversible reactions between neighbours, of first and second order in turn."""
    constants = 10.0 ** (np.arange(n - 1) % 5)

    def f(t: Any, y: Any, p: Any) -> Any:
        dydt = np.zeros(n)
        for i, k in enumerate(constants):
            rate = k * (p[0] * y[i] ** (1 + i % 2) - p[1] * y[i + 1])
            dydt[i] -= rate
            dydt[i + 1] += rate
        return dydt

    scales = 1 + np.sin(np.arange(2) + 37.0 * np.arange(cells)[:, None]) / 2
    return Problem(f, np.tile(np.eye(n)[0], (cells, 1)), (0, 100), scales * [1, 0.1])
