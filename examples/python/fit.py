"""Fits three rate constants to noisy data from many starting points at once, and plots the fit.

Each starting point is a cell. One call gives all cells' curves and their gradients, from which each
takes a step of Levenberg and Marquardt's method.
"""

import argparse
from typing import Any

import numpy as np
import sungpusparse as sgs
from matplotlib.figure import Figure

TRUE_CONSTANTS = np.array([0.04, 3e7, 1e4])
TIMES = np.logspace(-4, 5, 19)
NOISE = np.array([0.02, 1e-6, 0.02])  # the standard deviation of each species' data


def robertson(t: Any, y: Any, log_k: Any) -> Any:
    k = np.exp(log_k)  # This is computed only once for each cell.
    net, fast = k[0] * y[0] - k[2] * y[1] * y[2], k[1] * y[1] ** 2
    return [-net, net - fast, fast]


def simulate(log_k: Any, times: Any = TIMES, gradients: bool = False) -> sgs.Solution:
    span = (0, times[-1])
    return sgs.solve(
        robertson, [1, 0, 0], span, log_k, t_eval=times, gradients=gradients, rtol=1e-5
    )


def fit(data: Any, log_k: Any) -> tuple[Any, Any]:
    """Returns the constants' logarithms for each starting point, and their mean square misfit."""
    cells = len(log_k)
    misfit, damping = np.full(cells, np.inf), np.ones(cells)
    residuals, slopes, trial = np.zeros((cells, data.size)), np.zeros((cells, data.size, 3)), log_k
    for _ in range(25):
        out = simulate(trial, gradients=True)
        new = ((out.y - data) / NOISE).reshape(cells, -1)
        better = np.mean(new**2, axis=1) < misfit  # A cell that has failed has NaN, and is not.
        log_k = np.where(better[:, None], trial, log_k)
        residuals[better], misfit[better] = new[better], np.mean(new[better] ** 2, axis=1)
        slopes[better] = (out.dy_dp / NOISE[:, None]).reshape(cells, -1, 3)[better]
        damping *= np.where(better, 0.3, 10)

        normal = slopes.mT @ slopes + damping[:, None, None] * np.eye(3)
        step = np.linalg.solve(normal, slopes.mT @ residuals[:, :, None])[:, :, 0]
        trial = log_k - step.clip(-2, 2)
    return log_k, misfit


def plot(path: str, data: Any, starts: Any, best: Any) -> None:
    times = np.logspace(-4, 5, 100)
    guesses, fitted = simulate(starts[:12], times).y, simulate(best, times).y
    figure = Figure(figsize=(9, 2.8), layout="constrained")
    for i, axes in enumerate(figure.subplots(1, 3)):
        axes.semilogx(times, guesses[:, :, i].T, color="0.85")[0].set_label("starting points")
        axes.plot(times, fitted[:, i], label="best fit")
        axes.plot(TIMES, data[:, i], "k.", label="data")
        axes.set(xlabel="time", title=f"y[{i}]", ylim=np.array([-0.1, 1.2]) * fitted[:, i].max())
    figure.axes[0].legend(loc="lower left")
    figure.savefig(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--starts", type=int, default=1000, help="the number of starting points")
    parser.add_argument("--plot", default="fit.png", help="the picture to write")
    options = parser.parse_args()

    rng = np.random.default_rng(1)
    data = simulate(np.log(TRUE_CONSTANTS)).y + NOISE * rng.normal(size=(len(TIMES), 3))
    starts = np.log(TRUE_CONSTANTS) + np.log(100) * rng.uniform(-1, 1, (options.starts, 3))
    log_k, misfit = fit(data, starts)
    best = log_k[misfit.argmin()]
    print("constants:", *(f"{k:.3g}" for k in np.exp(best)))
    print(f"{np.sum(misfit < 1.01 * misfit.min())} of {options.starts} starts reach the best fit")
    plot(options.plot, data, starts, best)


if __name__ == "__main__":
    main()
