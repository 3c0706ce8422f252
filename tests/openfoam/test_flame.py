"""The tutorial counterFlowFlame2D_GRI, on its own mesh and on a coarse one."""

import os
import re
from pathlib import Path

import numpy as np
import pytest
from cases import FLAME, Case
from numpy.testing import assert_allclose, assert_array_equal

END = 0.07  # The flame burns from about 0.04 s on.


def meshed(folder, cells):
    return Case(FLAME, folder).meshed(cells).control(f"endTime {END}; writeInterval {END};")


@pytest.fixture(scope="module", params=["30 4", pytest.param("100 40", marks=pytest.mark.long)])
def cells(request):
    return request.param


@pytest.fixture(scope="module")
def burning(cells, tmp_path_factory):
    """The case after it has been run with the plug-in, and that run's log."""
    case = meshed(tmp_path_factory.mktemp("flame") / "case", cells).with_plugin()
    return case, case.run("reactingFoam")


def next_step(burning, folder, solver, step=4e-4):
    case = Case(burning[0].folder, folder).chemistry(f"chemistryType {{ solver {solver}; }}")
    (case.latest() / "uniform/time").unlink()
    steps = f"adjustTimeStep off; deltaT {step}; endTime {END + step};"
    return case.control(f"startFrom latestTime; {steps} writeControl timeStep; writeInterval 1;")


def test_one_steps_heat_release(burning, tmp_path):
    ours = next_step(burning, tmp_path / "ours", "sungpu").heat_release()
    loose = next_step(burning, tmp_path / "loose", "ode").heat_release()
    tight = next_step(burning, tmp_path / "tight", "ode").at_tight_tolerances().heat_release()
    errors = [np.abs(values - tight).max() / tight.max() for values in (ours, loose)]
    print(
        f"\nthe largest error in the heat release is {errors[0]:.1e}, and {errors[1]:.1e} in stock"
    )
    assert tight.max() > 1e7
    assert errors[0] < min(1e-2, errors[1])


def test_two_ranks_give_the_bits_of_one(burning, tmp_path):
    alone = next_step(burning, tmp_path / "one", "sungpu").heat_release()
    split = next_step(burning, tmp_path / "two", "sungpu")
    split.add(
        "system/decomposeParDict", "numberOfSubdomains 2; method simple; coeffs { n (2 1 1); }"
    )
    split.run("decomposePar", "-latestTime")
    # conda-forge's build has its MPI layer in a folder in which its programs do not look.
    layers = Path(os.environ["FOAM_LIBBIN"]).glob("mpich-*/libPstream.so")
    solver = "env", *(f"LD_PRELOAD={path}" for path in layers), "reactingFoam", "-parallel"
    split.run("mpirun", "-np", "2", *solver)
    split.run("reconstructPar", "-latestTime")
    assert split.latest().name != burning[0].latest().name
    assert_array_equal(split.field("Qdot"), alone)


def test_rho_reacting_foam_with_local_time_steps_and_cold_cells_left_out(burning, tmp_path):
    def result(solver):
        case = next_step(burning, tmp_path / solver, solver).at_tight_tolerances()
        case.add("constant/thermophysicalProperties", "thermoType { type heRhoThermo; }")
        case.add("system/fvSchemes", "ddtSchemes { default localEuler; }")
        case.add(
            "system/fvSolution", "PIMPLE { maxCo 0.5; maxDeltaT 1e-3; rDeltaTSmoothingCoeff 1; }"
        )
        return case.chemistry("Treact 600;").heat_release("rhoReactingFoam"), case.field("rDeltaT")

    (ours, inverse_steps), (stock, _) = result("sungpu"), result("ode")
    assert inverse_steps.max() > 1.5 * inverse_steps.min()
    assert_array_equal(ours == 0, stock == 0)
    assert 0 < np.count_nonzero(ours) < ours.size
    assert_allclose(ours, stock, atol=1e-3 * stock.max())


def test_the_peak_temperature_of_the_whole_run(cells, burning, tmp_path):
    def peak(log):
        """The gas starts hotter than the flame is, and has left by the middle of the run."""
        steps = re.findall(r"\nTime = (\S+).*?min/max\(T\) = \S+ (\S+)", log, re.DOTALL)
        return max(float(hottest) for time, hottest in steps if float(time) > 0.7 * END)

    stock = peak(meshed(tmp_path / "stock", cells).run("reactingFoam"))
    print(f"\nthe flame's peak is {peak(burning[1]):.2f} K, and {stock:.2f} K in stock")
    assert_allclose(peak(burning[1]), stock, atol=5)


def test_saved_cells(burning, tmp_path):
    case = next_step(burning, tmp_path / "case", "sungpu")
    case.chemistry("sungpuCoeffs { saveCells on; }").run("reactingFoam")
    table = np.loadtxt(case.latest() / "sungpu/cells.csv", delimiter=",", skiprows=1)
    assert_allclose(table[:, 0], burning[0].field("T"), 1e-4)
    assert (case.latest() / "sungpu/mechanism.yaml").read_text().count("equation:") == 325
