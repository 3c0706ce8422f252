"""Times the Python package: its integrator beside SciPy, and its factors beside PyTorch."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import product
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
import sungpusparse as sgs
from problems import Problem, brusselator, chain, robertson
from scipy.integrate import solve_ivp

# The second of each pair is tuned for the error that the manual quotes.
ROBERTSON: list[dict[str, Any]] = [
    {"rtol": 1e-6, "atol": 1e-10},
    {"rtol": 5e-6, "atol": [2e-8, 6e-6, 2e-4], "method": "rodas4"},
]


def milliseconds(work: Callable[[], object], repeats: int = 11) -> float:
    """Returns the median time after a first run."""
    times = []
    for _ in range(repeats + 1):
        began = time.perf_counter()
        work()
        times.append(1e3 * (time.perf_counter() - began))
    return median(times[1:])


def timed(problem: Problem, xp: Any, **options: Any) -> tuple[float, sgs.Solution]:
    y0, params = xp.asarray(problem.y0), xp.asarray(problem.params)

    def solve() -> sgs.Solution:
        out = sgs.solve(problem.f, y0, problem.span, params, **options)
        if xp is not np:
            xp.cuda.get_current_stream().synchronize()
        return out

    out = solve()
    if out.status.any():
        sys.exit("some cells have failed")
    return milliseconds(solve), out


def sample(problem: Problem, count: int) -> tuple[Any, Any]:
    """Returns some cells, and their reference values, which take far longer than our own runs."""
    cells = np.linspace(0, len(problem.y0) - 1, count).astype(int)
    return cells, problem.reference(cells)


def states_of(out: sgs.Solution, cells: Any) -> Any:
    return np.array(out.y[cells].tolist())


def time_robertson() -> None:
    import cupy

    for count, libraries in (10**6, [cupy, np]), (10**4, [cupy]):
        problem = robertson(count)
        cells, reference = sample(problem, 200)
        for xp, options in product(libraries, ROBERTSON):
            ms, out = timed(problem, xp, **options)
            error = np.abs(states_of(out, cells) / reference - 1).max()
            print(f"{count} Robertson, {xp.__name__}, {options}: {ms:.3f} ms, error {error:.1e}")


def time_gradients() -> None:
    import cupy

    for cells in 10**6, 10**4:
        for options in ROBERTSON:
            problem = robertson(cells)
            (plain, a), (both, b) = (
                timed(problem, cupy, gradients=g, **options) for g in (False, True)
            )
            print(
                f"{cells} Robertson with gradients, {options}: {both:.3f} ms, {both / plain:.2f} "
                f"times the time and {b.steps / a.steps:.2f} times the steps"
            )


def time_brusselator() -> None:
    import cupy

    problem = brusselator(10**4)
    cells, reference = sample(problem, 100)
    for rtol in 1e-6, 3e-7, 1e-7:
        ms, out = timed(problem, cupy, rtol=rtol, atol=1e-9)
        error = np.abs(states_of(out, cells) - reference) / (1e-9 + 1e-6 * np.abs(reference))
        shares = np.percentile(error.max(axis=1), [50, 90, 100]).round(1)
        print(f"10000 Brusselators, rtol {rtol}: {ms:.2f} ms, errors {shares} at 50, 90 and 100%")


def time_chains() -> None:
    import cupy

    for n in 4, 8, 12, 16, 20, 28, 39, 40, 48, 64:
        ms, out = timed(chain(10**5, n), cupy, atol=1e-8)
        each = 1e9 * ms / (n * (out.steps + out.rejected_steps))
        print(f"100000 chains of {n}: {ms:.2f} ms, {each:.1f} ps for each unknown and step")


def time_first_calls() -> None:
    for name in "robertson", "brusselator":
        program = f"""
import time, sungpusparse as sgs, problems
f, y0, span, params = problems.{name}(10**4)
sgs.factor([0, 1], [0], [1.0])  # starts CUDA
began = time.perf_counter()
sgs.solve(f, y0, span, params, atol=1e-9)
print(f"{{time.perf_counter() - began:.2f}} s", end="")
"""
        with tempfile.TemporaryDirectory() as cache:
            environment = os.environ | {"SUNGPUSPARSE_CACHE_DIR": cache, "CUDA_CACHE_DISABLE": "1"}
            command, folder = [sys.executable, "-c", program], Path(__file__).parent
            runs = [
                subprocess.check_output(command, cwd=folder, env=environment, text=True)
                for _ in range(2)
            ]
        print(f"First call of {name}: {runs[0]}, and {runs[1]} in a later process")


def time_factors() -> None:
    """The blocks are I - h J for GRI-Mech 3.0, from the published data of the tests."""
    import cupy
    import torch

    with Path(os.environ["SUNGPU_TEST_DATA"], "jacobians", "gri30.bin").open("rb") as file:
        n, nnz, states = np.fromfile(file, "<i4", 3)
        indptr, indices = np.fromfile(file, "<i4", n + 1), np.fromfile(file, "<i4", nnz)
        steps, jacobians = np.fromfile(file, "<f8", states), np.fromfile(file, "<f8")
    rows, blocks = np.repeat(np.arange(n), np.diff(indptr)), 32768
    values = (rows == indices) - steps[:, None] * jacobians.reshape(states, nnz)
    values = torch.tensor(values, device="cuda")[torch.arange(blocks) % states]
    b = torch.rand((blocks, n), dtype=torch.float64, device="cuda")
    dense = torch.zeros((blocks, n, n), dtype=torch.float64, device="cuda")
    dense[:, rows, indices] = values

    def ours(values: Any, b: Any) -> Any:
        lu = sgs.factor(indptr, indices, values)
        solutions = [lu.solve(b) for _ in range(7)]
        torch.cuda.synchronize()
        return solutions[-1]

    def theirs() -> Any:
        lu, pivots = torch.linalg.lu_factor(dense)
        solutions = [torch.linalg.lu_solve(lu, pivots, b[..., None]) for _ in range(7)]
        torch.cuda.synchronize()
        return solutions[-1][..., 0]

    in_cupy = cupy.from_dlpack(values), cupy.from_dlpack(b)
    cycles = {
        "PyTorch": lambda: ours(values, b),
        "CuPy": lambda: ours(*in_cupy),
        "lu_factor": theirs,
    }
    for name, cycle in cycles.items():
        terms = dense * torch.as_tensor(cycle(), device="cuda")[:, None, :]
        error = ((terms.sum(2) - b).abs() / (terms.abs().sum(2) + b)).max()
        each = 1e6 * milliseconds(cycle) / blocks
        print(f"{blocks} gri30 blocks, {name}: {each:.1f} ns each, backward error {error:.0e}")


def time_cpu() -> None:
    problem, options = robertson(10**4), ROBERTSON[0]
    ms, out = timed(problem, np, backend="cpu", **options)
    cells, reference = sample(problem, 20)
    y = states_of(out, cells)
    print(f"10000 Robertson on the CPU: {ms:.0f} ms, error {np.abs(y / reference - 1).max():.1e}")
    with_gradients, _ = timed(problem, np, backend="cpu", gradients=True, **options)
    print(f"  with gradients: {with_gradients / ms:.1f} times as long")
    for method in "LSODA", "BDF", "Radau":

        def loop(method: str = method) -> object:
            runs = zip(problem.y0[:20], problem.params, strict=False)
            return [
                solve_ivp(problem.f, problem.span, y0, method, args=(p,), **options)
                for y0, p in runs
            ]

        theirs = milliseconds(loop, 3) * 10**4 / 20
        print(f"  SciPy's {method}, from 20 runs: {theirs:.0f} ms, {theirs / ms:.0f} times ours")


def main() -> None:
    parts = {name[5:]: part for name, part in globals().items() if name.startswith("time_")}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="+", choices=parts, help="all but cpu need a GPU and CuPy")
    for name in parser.parse_args().parts:
        parts[name]()


if __name__ == "__main__":
    main()
