"""Times one step of a flame's chemistry in a loop over Cantera, and then in bench_chemistry.

The cells are the points of a free stoichiometric methane-air flame at 300 K and 1 atm. Both run on
one core at constant pressure, with equal tolerances.
"""

import argparse
import os
import subprocess
import tempfile
import time
from pathlib import Path

import cantera as ct

STEP = 1e-6
RTOL = 1e-6
ATOL = 1e-15

Cell = tuple[float, float, list[float]]


def flame_points(gas: ct.Solution, states_file: Path) -> list[Cell]:
    """Solves the flame, saves its points, and returns the T, P and Y of each."""
    gas.set_equivalence_ratio(1, "CH4", "O2:1, N2:3.76")
    gas.TP = 300, ct.one_atm
    flame = ct.FreeFlame(gas, width=0.03)
    flame.set_refine_criteria(ratio=3, slope=0.06, curve=0.12)
    flame.solve(loglevel=0, auto=True)
    points = [
        (float(kelvin), float(flame.P), [max(float(y), 0.0) for y in fractions])
        for kelvin, fractions in zip(flame.T, flame.Y.T, strict=True)
    ]
    rows = [",".join(["T", "P", *(f"Y_{name}" for name in gas.species_names)])]
    rows += [",".join(map(repr, [kelvin, pascals, *y])) for kelvin, pascals, y in points]
    states_file.write_text("\n".join(rows) + "\n", encoding="utf-8")
    return points


def time_cantera(gas: ct.Solution, cells: list[Cell]) -> tuple[float, float]:
    """Returns the seconds that one ReactorNet takes for all cells, and their mean temperature."""
    reactor = ct.IdealGasConstPressureReactor(gas, clone=False)
    network = ct.ReactorNet([reactor])
    network.rtol = RTOL
    network.atol = ATOL
    total = 0.0
    start = time.perf_counter()
    for cell in cells:
        gas.TPY = cell
        reactor.syncState()
        network.initial_time = 0
        network.advance(STEP)
        total += reactor.T
    return time.perf_counter() - start, total / len(cells)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the path of bench_chemistry")
    parser.add_argument("--cells", type=int, default=2000)
    arguments = parser.parse_args()

    gas = ct.Solution("gri30.yaml")
    with tempfile.TemporaryDirectory() as folder:
        states_file = Path(folder) / "flame.csv"
        points = flame_points(gas, states_file)
        cells = [points[k % len(points)] for k in range(arguments.cells)]
        seconds, mean = min(time_cantera(gas, cells) for _ in range(3))
        print(f"Cantera     {1e3 * seconds:.4g} ms for {STEP:g} s; mean T {mean:.8g}", flush=True)
        options = f"--cells {len(cells)} --dt {STEP} --rtol {RTOL} --atol {ATOL} --backend cpu"
        command = [arguments.program, "gri30.yaml", "--reactor", "constant-pressure"]
        subprocess.run(
            [*command, "--states", str(states_file), *options.split()],
            env={**os.environ, "OMP_NUM_THREADS": "1"},
            check=True,
        )


if __name__ == "__main__":
    main()
