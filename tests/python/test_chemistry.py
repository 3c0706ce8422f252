"""Mechanism beside Cantera, and Network beside SciPy."""

import csv
import os
import pickle
from pathlib import Path

import numpy as np
import pytest
import sungpusparse as sgs
from models import by_scipy
from numpy.testing import assert_allclose, assert_array_equal


@pytest.mark.parametrize("reactor", ["constant-pressure", "constant-volume"])
def test_a_gas_matches_cantera(backend, library, reactor):
    cantera = pytest.importorskip("cantera")
    gas, theirs = sgs.Mechanism("h2o2.yaml"), cantera.Solution("h2o2.yaml")
    assert gas.species == theirs.species_names
    assert_allclose(gas.molar_masses, theirs.molecular_weights)
    theirs.X = "H2:2, O2:1, AR:4"
    y0, start, dt = theirs.Y, np.array([1100.0, 1300]), np.array([1e-3, 1e-5])
    given = library.array(start)
    out = gas.advance(
        given, 1e5, y0, library.array(dt), reactor=reactor, rtol=1e-8, backend=backend
    )
    assert_array_equal(library.numpy(given), start)
    assert_array_equal(library.numpy(out.status), 0)
    kind = cantera.IdealGasReactor if "volume" in reactor else cantera.IdealGasConstPressureReactor
    for cell in range(2):
        theirs.TPY = start[cell], 1e5, y0
        own = kind(theirs, clone=False)
        cantera.ReactorNet([own]).advance(dt[cell])
        assert_allclose(library.numpy(out.T)[cell], theirs.T, 1e-6)
        assert_allclose(library.numpy(out.P)[cell], theirs.P, 1e-6)
        assert_allclose(library.numpy(out.Y)[cell], theirs.Y, 1e-4, 1e-10)


def test_a_gas_cell_fails_alone(backend):
    gas = pickle.loads(pickle.dumps(sgs.Mechanism("gri30.yaml")))
    y0 = np.eye(53)[gas.species.index("N2")]
    out = gas.advance([300, -1], 1e5, y0, 1e-6, backend=backend)
    assert_array_equal(out.status, [0, -20])
    assert_allclose(out.T, [300, -1])
    assert gas.advance([], [], np.empty((0, 53)), 1, backend=backend).Y.shape == (0, 53)
    assert gas.advance(300, 1e5, y0, 1, backend=backend).T.shape == ()


def test_a_network_matches_scipy(backend, library, root):
    air = sgs.Network(root / "examples/box/ozone.kpp")
    assert (air.species, air.fixed_species) == (["O", "O3", "NO", "NO2"], ["O2", "M"])
    assert air.labels[3] == "K1"
    c, k, fixed = [[0.1, 1, 2, 3], [1, 0, 0, 1]], np.linspace(0.1, 2, 7), [3, 5]

    def f(t, c, k):
        o, o3, no, no2 = c
        j1, j2, j3, k1, k2, k3, k4 = k * [3, o3, no2, 15 * o, o * o3, no * o3, no2 * o]
        return [2 * j1 + j2 + j3 - k1 - k2 - k4, k1 - j2 - k2 - k3, j3 + k4 - k3, k3 - j3 - k4]

    out = air.advance(library.array(c), k, 2, fixed=fixed, rtol=1e-8, atol=1e-12, backend=backend)
    assert_allclose(library.numpy(out.c), [by_scipy(f, cell, (0, 2), k) for cell in c], 1e-6)


def test_geos_chem(backend):
    if "SUNGPU_TEST_DATA" not in os.environ:
        pytest.skip("SUNGPU_TEST_DATA is not set")
    folder = Path(os.environ["SUNGPU_TEST_DATA"], "atmosphere")
    air = sgs.Network(folder / "fullchem.kpp")
    rows = list(csv.DictReader((folder / "species.csv").read_text().splitlines()))
    start = {row["species"]: float(row["concentration"]) for row in rows}
    scales = {row["species"]: 1 + np.sin(i) / 2 for i, row in enumerate(rows)}
    end = {row["species"]: row["cell_0_after_900_s"] for row in rows}
    k = np.loadtxt(folder / "rate_constants.csv", skiprows=1)
    c, fixed = [start[s] * scales[s] for s in air.species], [start[s] for s in air.fixed_species]
    out = air.advance(
        c, k * (1 + np.sin(range(len(k))) / 2), 900, fixed=fixed, atol=1e-4, backend=backend
    )
    assert_allclose(out.c, [float(end[name]) for name in air.species], 1e-4, 1)


def test_a_wrong_argument_is_named(root, tmp_path):
    gas, air = sgs.Mechanism("h2o2.yaml"), sgs.Network(root / "examples/box/ozone.kpp")
    y0, broken = np.full(10, 0.1), tmp_path / "broken.yaml"
    broken.write_text("phases: [")
    for call, named in [
        (lambda: gas.advance(300, 1e5, y0[1:], 1), "^Y "),
        (lambda: gas.advance([1, 2], [1, 2, 3], y0, 1), "^P "),
        (lambda: gas.advance(300, 1e5, y0, -1), "dt"),
        (lambda: gas.advance(300, 1e5, y0, 1, reactor="batch"), "reactor"),
        (lambda: gas.advance(300, 1e5, y0, 1, atol=0), "atol"),
        (lambda: air.advance(np.ones(4), np.ones(7), 1), "fixed"),
        (lambda: air.advance(np.ones(4), np.ones(6), 1, fixed=[1, 1]), "^k "),
        (lambda: sgs.Network("h2o2.yaml"), "Mechanism"),
        (lambda: sgs.Mechanism("h2o2.yaml", "liquid"), "liquid"),
        (lambda: sgs.Mechanism(broken), "broken.yaml"),
    ]:
        with pytest.raises(ValueError, match=named):
            call()
    with pytest.raises(FileNotFoundError, match="absent.yaml"):
        sgs.Mechanism("absent.yaml")
