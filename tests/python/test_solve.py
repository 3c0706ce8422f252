"""The results of `solve` and of its options, beside SciPy or a closed form."""

import numpy as np
import pytest
import scipy.linalg
import scipy.sparse
import sungpusparse as sgs
from models import TIGHT, brusselator, by_scipy, decay, random_network, robertson, van_der_pol
from numpy.testing import assert_allclose, assert_array_equal

METHODS = ["bdf", "rodas3", "rodas4", "rodas5p"]
CONSTANTS = np.linspace(0.5, 1.5, 70)[:, None] * [0.04, 3e7, 1e4]


@pytest.mark.parametrize("method", METHODS)
def test_robertson(solve, method):
    out = solve(robertson, [1, 0, 0], (0, 1e5), CONSTANTS, rtol=1e-8, atol=1e-14, method=method)
    assert_array_equal(out.status, 0)
    assert_array_equal(out.t_reached, 1e5)
    assert out.evaluations.min() > 100
    for cell in 0, 69:
        assert_allclose(
            out.y[cell], by_scipy(robertson, [1, 0, 0], (0, 1e5), CONSTANTS[cell]), 3e-6
        )


@pytest.mark.parametrize("method", ["bdf", "rodas3", "auto"])
def test_forced_oscillator_at_given_times(solve, method):
    times, p = np.linspace(0, 6, 7), np.array([[0.5], [50]])
    out = solve(van_der_pol, [2, 0], (0, 7), p, t_eval=times, method=method, **TIGHT)
    for cell in range(2):
        expected = by_scipy(van_der_pol, [2, 0], (0, 7), p[cell], t_eval=[*times, 7])
        assert_allclose(out.y[cell], expected[:-1], atol=1e-6)
        assert_allclose(out.y_reached[cell], expected[-1], atol=1e-6)


@pytest.mark.parametrize("points", [3, 9, 50, 200])
def test_brusselator(backend, points):
    y0 = np.r_[1 + np.sin(np.linspace(0, 6, points)), np.full(points, 3)]
    out = sgs.solve(brusselator, y0, (0, 3), np.c_[[2, 3, 4]], rtol=1e-8, backend=backend)
    assert_allclose(out.y[2], by_scipy(brusselator, y0, (0, 3), [4], rtol=1e-10), 1e-6)


@pytest.mark.parametrize(("n", "reactions"), [(7, 12), (24, 40), (60, 300)])
def test_irregular_networks(backend, n, reactions):
    f, y0 = random_network(n, reactions, seed=n), np.linspace(0.1, 1, n)
    out = sgs.solve(f, y0, (0, 0.05), np.c_[[1, 2]], backend=backend, **TIGHT)
    assert_allclose(out.y[1], by_scipy(f, y0, (0, 0.05), [2], rtol=1e-10), 1e-6, 1e-10)
    assert_allclose(out.y.sum(1), y0.sum(), 1e-12)


def test_unknowns_in_very_different_units(solve):
    rng = np.random.default_rng(1)
    plain, units = rng.normal(size=(6, 6)) - 4 * np.eye(6), 10.0 ** (8 * np.arange(6))
    matrix = units[:, None] * plain / units
    out = solve(lambda t, y: matrix @ y, units, (0, 1), rtol=1e-9, atol=1e-12 * units)
    assert_allclose(out.y / units, scipy.linalg.expm(plain).sum(1), atol=1e-8)
    assert out.steps < 300


def test_a_cell_fails_alone(solve):
    def f(t, y, p):
        return [p[0] * y[0] ** 2, np.log(p[1] - t)]

    y0, p = [[1, 0], [1, 0], [np.nan, 0], [1, 0]], [[-1, 9], [1, 9], [-1, 9], [-1, -1]]
    out = solve(f, y0, (0, 2), p)
    assert_array_equal(out.status, [0, -3, -1, -1])
    assert_allclose(out.y[0, 0], 1 / 3, 1e-5)
    assert_allclose(out.t_reached, [2, 1, 0, 0], 1e-4)
    assert "too small" in sgs.status_text(out.status[1])


def test_a_cell_does_not_depend_on_the_others(solve):
    together = solve(robertson, [1, 0, 0], (0, 100), CONSTANTS)
    alone = solve(robertson, [1, 0, 0], (0, 100), CONSTANTS[41])
    assert_array_equal(alone.y, together.y[41])
    assert alone.evaluations == together.evaluations[41]


def test_each_cell_has_its_own_interval(solve):
    out = solve(decay, [1], ([0, 1.5, 0, 3], [1, 3, 0, 2]), [1], t_eval=[0, 1, 2], **TIGHT)
    assert_array_equal(out.status, [0, 0, 0, -7])
    nan = np.nan
    assert_allclose(out.y[:3, :, 0], np.exp([[0, -1, nan], [nan, nan, -0.5], [0, nan, nan]]), 1e-8)
    assert_allclose(out.y_reached[:3, 0], np.exp([-1, -1.5, 0]), 1e-8)


def test_doses(solve):
    shared = solve(decay, [0], (0, 3), [1], stops=[0, 1, 3], doses=[[1], [2], [4]], **TIGHT)
    assert_allclose(shared.y, np.exp(-3) + 2 * np.exp(-2), 1e-8)

    def with_infusion(t, y):
        return [np.where(t > 2, 1, 0) - y[0]]

    own = solve(with_infusion, [0], (0, 3), stops=[1], doses=[[[1]], [[5]]], **TIGHT)
    assert_allclose(own.y[:, 0], np.multiply([1, 5], np.exp(-2)) + 1 - np.exp(-1), 1e-8)


@pytest.mark.parametrize(
    ("forcing", "integral"),
    [
        (lambda t: np.where((t > 500) & (t < 500.5), 2, 0), 1),
        (lambda t: np.where(t % 100 < 0.25, 1, 0), 2.5),
        (lambda t: np.interp(t / 60, [0, 9, 9.01, 9.02, 20], [0, 0, 1, 0, 0]), 0.6),
        (lambda t: np.interp(t % 250, [100, 101, 102], [0, 3, 0]), 12),
    ],
)
def test_no_short_pulse_is_missed(solve, forcing, integral):
    assert_allclose(solve(lambda t, y: [forcing(t)], [0], (0, 1000)).y, integral, 1e-6)


def test_events(solve):
    def rising(t, y, p):
        return y[0] - 0.5

    def late(t, y):
        return t - 20

    def f(t, y, p):
        return [p[0] * y[1], -p[0] * y[0]]

    rising.direction, late.terminal = 1, True
    p = np.c_[[1, 2, 0]]
    first = solve(f, [0, 1], (0, 30), p, events=rising, **TIGHT)
    assert_allclose(first.t_event, [np.pi / 6, np.pi / 12, np.nan], 1e-7)
    assert_array_equal(first.status, 0)

    both = solve(f, [0, 1], (0, 30), p, events=[rising, late], event_records=2, **TIGHT)
    assert_allclose(both.t_event[0], [[np.pi / 6, 13 * np.pi / 6], [20, np.nan]], 1e-7)
    assert_array_equal(both.status, 2)
    assert_allclose(both.y[:, 0], np.sin([20, 40, 0]), atol=1e-6)


@pytest.mark.parametrize("mass", [[1, 1, 0], np.diag([1, 1, 0]), scipy.sparse.diags([1.0, 1, 0])])
def test_a_dae_starts_from_a_guess(backend, mass):
    def f(t, y, k):
        return [*robertson(t, y, k)[:2], y.sum() - 1]

    out = sgs.solve(f, [1, 0, 7], (0, 40), CONSTANTS[3], mass=mass, rtol=1e-8, backend=backend)
    assert_allclose(out.y, by_scipy(robertson, [1, 0, 0], (0, 40), CONSTANTS[3]), 1e-6)


def test_limits(solve):
    assert solve(decay, [1], (0, 1), [1], max_step=0.01).steps >= 100
    assert solve(decay, [1], (0, 1), [1], max_step=0.01, max_steps=10).status == -2
    options = {"t_eval": np.logspace(0, 11, 50), "rtol": 1e-2, "atol": 1e-3, "non_negative": True}
    out = solve(robertson, [1, 0, 0], (0, 1e11), CONSTANTS, **options)
    assert_array_equal(out.status, 0)
    assert out.y.min() >= 0


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"t_span": (1, 0)}, "t_span"),
        ({"t_span": (0, np.inf)}, "t_span"),
        ({"t_span": (0, 1, 2)}, "t_span"),
        ({"t_span": (0, [1, 2, 3])}, "t_span"),
        ({"y0": 1.0}, "y0"),
        ({"y0": np.ones((2, 2, 1))}, "y0"),
        ({"y0": np.ones((2, 0))}, "y0"),
        ({"y0": [[1], [1, 2]]}, "y0"),
        ({"y0": np.ma.array([1.0], mask=True)}, "y0"),
        ({"params": np.ones((3, 1))}, "params"),
        ({"params": np.ones(2)}, r"params\[:, None\]"),
        ({"params": [["a"], ["b"]]}, "params"),
        ({"params": 1j * np.ones((2, 1))}, "params"),
        ({"rtol": -1}, "rtol"),
        ({"rtol": 0, "atol": 0}, "rtol"),
        ({"atol": [1, 2]}, "atol"),
        ({"atol": np.nan}, "atol"),
        ({"method": "rk45"}, "method"),
        ({"backend": "gpu"}, "backend"),
        ({"t_eval": [0.5, 0.2]}, "t_eval"),
        ({"t_eval": [2]}, "t_eval"),
        ({"t_eval": []}, "t_eval"),
        ({"stops": [0.5, 0.5]}, "stops"),
        ({"doses": [[1]]}, "doses"),
        ({"mass": np.eye(2)}, "mass"),
        ({"gradients": "yes"}, "gradients"),
        ({"events": 3}, "events"),
        ({"events": lambda t, y, p: y[0] < 1}, "events"),
        ({"max_step": 0}, "max_step"),
        ({"max_steps": 1.5}, "max_steps"),
        ({"progress": "bar"}, "progress"),
        ({"f": lambda t, y, p: [1, 2]}, "f returns 2"),
        ({"f": lambda t, y: y}, "params"),
    ],
)
def test_a_wrong_argument_is_named(options, named):
    usual = {"f": decay, "y0": np.ones((2, 1)), "t_span": (0, 1), "params": np.ones((2, 1))}
    with pytest.raises((ValueError, TypeError), match=named):
        sgs.solve(**(usual | options))
