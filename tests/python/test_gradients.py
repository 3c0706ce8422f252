"""Gradients beside closed forms, and beside differences of SciPy's solutions."""

import numpy as np
import pytest
import scipy.linalg
import sungpusparse as sgs
from models import TIGHT, brusselator, by_scipy, decay, random_network, robertson, van_der_pol
from numpy.testing import assert_allclose


def by_differences(f, y0, span, p):
    steps = np.diag(1e-4 * np.array(p))
    runs = [by_scipy(f, y0, span, p + d) - by_scipy(f, y0, span, p - d) for d in steps]
    return np.transpose(runs) / (2 * steps.diagonal())


@pytest.mark.parametrize("method", ["bdf", "rodas3", "rodas4", "rodas5p"])
def test_logistic_growth(solve, method):
    def f(t, y, p):
        return p[0] * y * (1 - y / p[1])

    p, y0, t = np.array([[2, 5], [-1, 1e3], [0, 4]]), 0.5, np.array([0, 1, 2.5])
    out = solve(f, [y0], (0, 3), p, t_eval=t, gradients="all", method=method, **TIGHT)
    r, k = p.T[:, :, None]
    fading = np.exp(-r * t)
    y = k / (1 + (k / y0 - 1) * fading)
    by_r, by_k = y * y / k * (k / y0 - 1) * t * fading, (y / k) ** 2 * (1 - fading)
    assert_allclose(out.y[..., 0], y, 1e-7)
    assert_allclose(out.dy_dp[:, :, 0], np.stack([by_r, by_k], -1), 1e-6, 1e-14)
    assert_allclose(out.dy_dy0[..., 0, 0], (y / y0) ** 2 * fading, 1e-6)


@pytest.mark.parametrize(
    ("f", "y0", "end", "p"),
    [(robertson, [1, 0, 0], 1e3, [0.04, 3e7, 1e4]), (van_der_pol, [2, 0], 3, [4.0])],
)
def test_stiff_and_forced_models(solve, f, y0, end, p):
    out = solve(f, y0, (0, end), p, gradients=True, rtol=1e-9, atol=1e-14)
    assert_allclose(out.dy_dp, by_differences(f, y0, (0, end), p), 1e-5)
    assert out.steps < 2 * solve(f, y0, (0, end), p, rtol=1e-9, atol=1e-14).steps


@pytest.mark.parametrize(
    ("f", "n", "end"),
    [(brusselator, 14, 1), (brusselator, 300, 0.2), (random_network(40, 150, seed=1), 40, 0.01)],
)
def test_larger_models(backend, f, n, end):
    y0 = np.linspace(1, 2, n)
    out = sgs.solve(f, y0, (0, end), [2.0], gradients=True, backend=backend, **TIGHT)
    assert_allclose(out.dy_dp, by_differences(f, y0, (0, end), [2.0]), 1e-5, 1e-7)


def test_a_state_at_rest_still_has_accurate_gradients(solve):
    matrix = np.array([[-1.0, 20], [-20, -1]])
    out = solve(lambda t, y: matrix @ y, [0, 0], (0, 2), gradients="y0", **TIGHT)
    assert_allclose(out.dy_dy0, scipy.linalg.expm(2 * matrix), atol=1e-7)


def test_with_doses_and_an_algebraic_unknown(backend):
    def f(t, y, p):
        return [-p[0] * y[0], y[1] - p[1] * y[0] ** 2]

    options = {"mass": [1, 0], "stops": [1], "doses": [[[1, 0]]], "gradients": "all", **TIGHT}
    out = sgs.solve(f, [1, 9], (0, 2), [0.5, 3], backend=backend, **options)
    u, by_k = np.exp(-1) + np.exp(-0.5), -2 * np.exp(-1) - np.exp(-0.5)
    assert_allclose(out.dy_dp[0], [[by_k, 0], [6 * u * by_k, u * u]], 1e-6, 1e-12)
    assert_allclose(out.dy_dy0[0], [[np.exp(-1), 0], [6 * u * np.exp(-1), 0]], 1e-6, 1e-12)


def test_a_kink_that_moves_is_fine():
    out = sgs.solve(
        lambda t, y, p: [np.where(t > p[0], t - p[0], 0)], [0], (0, 3), [1], gradients=True, **TIGHT
    )
    assert_allclose(out.dy_dp, [[-2]], 1e-6)


@pytest.mark.parametrize(
    "f",
    [
        lambda t, y, p: [np.where(t < p[0], 1, -y[0])],
        lambda t, y, p: [(t > 10) & (t < 10 + p[0])],
        lambda t, y, p: [p[0] * np.sign(2 - y[0] ** 2)],
        lambda t, y, p: [t % p[0]],
    ],
)
def test_a_jump_that_moves_is_refused(f):
    with pytest.raises(ValueError, match="jumps"):
        sgs.solve(f, [0], (0, 20), [1], gradients=True)


def test_what_has_no_gradient_is_refused():
    def event(t, y, p):
        return y[0] - 0.5

    event.terminal = True
    for name, value in ("events", event), ("non_negative", True):
        with pytest.raises(ValueError, match=name):
            sgs.solve(decay, [1], (0, 1), [1], gradients=True, **{name: value})
    with pytest.raises(ValueError, match="params"):
        sgs.solve(lambda t, y: -y, [1], (0, 1), gradients=True)


@pytest.mark.parametrize("shapes", [((3, 2), (3, 1)), ((2,), (3, 1)), ((3, 2), (1,)), ((2,), (1,))])
@pytest.mark.parametrize("t_eval", [None, [0.5, 1]])
def test_torch_gradcheck(backend, shapes, t_eval):
    torch = pytest.importorskip("torch")
    torch.manual_seed(0)
    y0, p = (torch.rand(s, dtype=torch.float64, device=backend, requires_grad=True) for s in shapes)

    def states(y0, p):
        return sgs.solve(van_der_pol, y0, (0, 1), p, t_eval=t_eval, backend=backend, **TIGHT).y

    assert torch.autograd.gradcheck(states, (y0, p))
    assert torch.autograd.gradcheck(lambda p: states(y0.tolist(), p), (p,))
    assert torch.autograd.gradcheck(lambda y0: states(y0, p.detach()), (y0,))
