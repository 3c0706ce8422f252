"""What a model's function may do, and the message for what it may not."""

import math
import threading

import numpy as np
import pytest
import scipy.special
import sungpusparse as sgs
import sympy
from models import TIGHT, by_scipy
from numpy import zeros
from numpy.testing import assert_allclose, assert_array_equal

UNARY = """abs sqrt cbrt exp expm1 exp2 log log1p log2 log10 sin cos tan arcsin arccos arctan sinh
    cosh tanh arcsinh arctanh square reciprocal negative deg2rad rad2deg"""
BINARY = "power arctan2 hypot maximum minimum fmax fmin logaddexp divide"


def smooth_functions(a, b):
    return [
        *(getattr(np, name)(a) for name in UNARY.split()),
        *(getattr(np, name)(*pair) for name in BINARY.split() for pair in [(a, b), (b, a)]),
        *(function(a) for function in (scipy.special.erf, scipy.special.erfc, scipy.special.expit)),
        *(a**k for k in (0, 1, 2, 7, -3, 0.5, -2.5, 0.3, 20)),
        2**a,
        np.arccosh(1 + a),
        np.clip(a, 0.1, b),
        np.interp(a, [0, 0.2, 0.5, 1], [1, 3, 2, 5]),
        np.interp(a, [0, b, 1], [1, b, 2]),
        np.linalg.norm(np.array([a, b, 1.0])),
        np.polyval([1, 2, 3], a),
    ]


def stepwise_functions(a, b):
    x = 10 * (a - b)
    return [
        *(function(x) for function in (np.floor, np.ceil, np.trunc, np.sign)),
        *(x // 3, x % 3, np.fmod(x, 3), np.heaviside(x, 0.5), np.heaviside(x - x, 0.5)),
        *(a < b, a <= a, a > b, a >= b, a == b, a != b),
        *((a < b) & (x > 0), (a < b) | (x > 0), (a < b) ^ (b > 0), ~(a < b)),
        *(np.isnan(x), np.isfinite(x), np.select([a > 1, a < b], [1, 2], 3)),
        *(np.interp(x, [-1, 1], [1, 2]), np.interp(x, [-1, 1], [1, 2], left=-5, right=5)),
        np.where(a > 1, np.inf, np.where(a > 1, np.nan, 1)),
    ]


@pytest.mark.parametrize("functions", [smooth_functions, stepwise_functions])
def test_functions_have_numpys_values(backend, functions):
    points = np.array([[0.3, 0.77], [0.9, 0.35]])
    expected = np.array([functions(*point) for point in points], float)
    y0 = np.c_[points, 0 * expected]
    by_state = sgs.solve(lambda t, y: [0, 0, *functions(*y[:2])], y0, (0, 1), backend=backend)
    assert_allclose(by_state.y[:, 2:], expected, 1e-12)
    out = sgs.solve(lambda t, y, p: functions(*p), 0 * expected, (0, 1), points, backend=backend)
    assert_allclose(out.y, expected, 1e-12)


def test_functions_have_their_derivatives(backend):
    point, h = np.array([0.3, 0.77]), 1e-6

    def values(at):
        return np.array(smooth_functions(*at))

    expected = np.transpose(
        [(values(point + d) - values(point - d)) / (2 * h) for d in h * np.eye(2)]
    )
    y0, options = 0 * values(point), {"gradients": True, "backend": backend}
    out = sgs.solve(lambda t, y, p: smooth_functions(*p), y0, (0, 1), point, **options)
    assert_allclose(out.dy_dp, expected, 1e-7, 1e-9)


MATRIX = np.array([[-2.0, 1, 0], [1, -2, 1], [0, 1, -2]])


def helper(y):
    result = np.zeros_like(MATRIX[0])
    result[1:] -= y[:-1]
    return result


def filled(t, y, p):
    dydt = np.zeros(3)
    dydt[0] = -y[0]
    dydt[1] += y[0] * p[0]
    dydt *= 0.5
    return dydt + helper(y)


def filled_by_name(t, y, p):
    dydt = zeros((3, 1), dtype=np.float64)
    dydt[:, 0] = -y
    return dydt.ravel()


def unset_at_first(t, y, p):
    dydt = np.empty_like(y)
    dydt[:2], dydt[2] = np.cos(np.array([y[1], 2.0])), t
    return dydt


def with_own_matrix(t, y, p):
    matrix = np.zeros((3, 3))
    np.fill_diagonal(matrix, 2)
    matrix[0, 1] = 1
    inverse = np.linalg.inv(matrix)
    inverse[2, 2] = p[0]
    return -inverse @ y


def in_place(t, y, p):
    a, b, c = np.asarray(y, dtype=float)
    original = a
    a += b
    a **= 2
    return (-a, original, np.float64(2) * c)


@pytest.mark.parametrize(
    "f",
    [
        filled,
        filled_by_name,
        unset_at_first,
        with_own_matrix,
        in_place,
        lambda t, y, p: MATRIX @ y + np.dot(y, MATRIX) + MATRIX.dot(y),
        lambda t, y, p: np.roll(y, 1) - y.sum() * y + np.mean(y) - np.max(y) + np.prod(y),
        lambda t, y, p: np.where(y > 0.25, y, np.exp(-y)) * (y > 0.15) + np.minimum(y, 0.4),
        lambda t, y, p: np.outer(y, p).sum(axis=1) - np.cumsum(y) + y[::-1].astype(float),
        lambda t, y, p: np.hstack([t, y[:2]]) * np.full(3, p[0]) + np.ones(3) - np.stack(list(y)),
        lambda t, y, p: np.einsum("ij,j", MATRIX, y) + np.pad(y[1:], (1, 0)) + y.clip(0, 0.3),
        lambda t, y, p: np.interp(y, [0, 1], [0, -1]) + np.exp([y[0], t, p[0]]) * sum(y),
    ],
)
def test_ways_to_write_a_model(f):
    y0 = [0.5, 0.2, 0.1]
    out = sgs.solve(f, y0, (0, 0.3), [0.7], backend="cpu", **TIGHT)
    assert_allclose(out.y, by_scipy(f, y0, (0, 0.3), [0.7], method="DOP853"), 1e-7)


def test_the_branch_not_taken_leaks_no_nan(solve):
    def f(t, y):
        return [1, np.where(y[0] > 0, np.sqrt(y[0]), 0)]

    assert_allclose(solve(f, [-1, 0], (0, 2), rtol=1e-9).y, [1, 2 / 3], 1e-6)
    out = solve(f, [-1, 0], (0, 2), rtol=1e-9, gradients="y0")
    assert_allclose(out.dy_dy0, [[1, 0], [1, 1]], atol=1e-6)


def test_a_root_may_start_at_zero(solve):
    def f(t, y, p):
        return [1 - np.sqrt(y[0]) - y[0] ** p[0]]

    assert_allclose(solve(f, [0], (0, 1), [0.3], **TIGHT).y, by_scipy(f, [0], (0, 1), [0.3]), 1e-7)


def branching(t, y, p):
    return [-y[0] if p[0] == 0 else -2 * y[0]]


def masking(t, y, p):
    y[y < 0] = 0
    return y


def storing(t, y, p, buffer=np.zeros(1)):  # noqa: B008
    buffer[0] = y[0]
    return buffer


@pytest.mark.parametrize(
    ("f", "line", "way_out"),
    [
        (branching, 1, "np.where"),
        (masking, 1, "np.where"),
        (storing, 1, "np.zeros"),
        (lambda t, y, p: [max(y[0], 0)], 0, "np.maximum"),
        (lambda t, y, p: [t > 0 and y[0]], 0, "np.where"),
        (lambda t, y, p: [math.exp(y[0])], 0, "np.exp"),
        (lambda t, y, p: [[1, 2][int(t)]], 0, "np.interp"),
        (lambda t, y, p: [scipy.special.gamma(y[0])], 0, "gamma"),
        (lambda t, y, p: [np.interp(t, [1, 0], [0, 1])], 0, "must not fall"),
    ],
)
def test_what_cannot_be_traced_names_its_line(f, line, way_out):
    with pytest.raises(sgs.TraceError, match=f"line {f.__code__.co_firstlineno + line} ") as error:
        sgs.solve(f, [1], (0, 1), [[0], [1]])
    assert way_out in str(error.value)
    assert np.zeros(1).dtype == float


def test_a_result_that_is_never_set_is_noticed():
    with pytest.raises(sgs.TraceError, match="all of its results"):
        sgs.solve(lambda t, y: np.empty(1), [1], (0, 1))


def test_other_threads_keep_their_numpy():
    seen = []

    def f(t, y):
        thread = threading.Thread(target=lambda: seen.append(np.zeros(1).dtype))
        thread.start()
        thread.join()
        return -y

    sgs.solve(f, [1], (0, 1))
    assert seen == [float]


def test_a_changed_global_or_table_is_seen(backend):
    rate, table, calls = 1.0, np.array([0.0, 1]), []

    def f(t, y):
        calls.append(t)
        return [rate * np.interp(t, [0, 1], table)]

    results = [sgs.solve(f, [0], (0, 1), backend=backend).y[0]]
    table[1] = 3
    results.append(sgs.solve(f, [0], (0, 1), backend=backend).y[0])
    rate = 2.0
    results.append(sgs.solve(f, [0], (0, 1), backend=backend).y[0])
    assert_allclose(results, [0.5, 1.5, 3], 1e-7)
    assert len(calls) == 3


def test_sympy(backend):
    t = sympy.Symbol("t")
    a, k = sympy.Symbol('a"); exit(1); //'), sympy.Symbol("__import__('os').abort()")
    b = sympy.Function("exp")(t)
    pulse = sympy.Piecewise((sympy.pi, (t > 0.2) & (t <= 0.4)), (0, True))
    rates = [
        -k * a**2 / (1 + sympy.sqrt(b)) + pulse,
        sympy.Max(a, 0.9) * sympy.erf(k) + sympy.exp(-t),
    ]

    def by_hand(t, y, p):
        pulse = np.pi * (0.2 < t <= 0.4)
        return [
            -p[0] * y[0] ** 2 / (1 + y[1] ** 0.5) + pulse,
            max(y[0], 0.9) * math.erf(p[0]) + np.exp(-t),
        ]

    f = sgs.from_sympy(sympy.Matrix(rates), [a, b], [k], t)
    out = sgs.solve(f, [1, 1], (0, 1), [2], backend=backend, **TIGHT)
    assert_allclose(out.y, by_scipy(by_hand, [1, 1], (0, 1), [2], max_step=0.01), 1e-7)
    assert_array_equal(out.status, 0)


def test_sympy_names_what_it_cannot_take():
    x, k = sympy.symbols("x k")
    for expression, named in (
        (k * x, "has k,"),
        (sympy.besselj(0, x), "besselj"),
        (sympy.I * x, "has I"),
    ):
        with pytest.raises(ValueError, match=named):
            sgs.from_sympy([expression], [x])
    with pytest.raises(TypeError, match="str"):
        sgs.from_sympy(["x"], [x])
