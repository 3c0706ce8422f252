"""Models that several tests use, and SciPy's solution of any model."""

import numpy as np
from scipy.integrate import solve_ivp

TIGHT = {"rtol": 1e-10, "atol": 1e-13}


def decay(t, y, p):
    return -p[0] * y


def robertson(t, y, k):
    net, fast = k[0] * y[0] - k[2] * y[1] * y[2], k[1] * y[1] ** 2
    return [-net, net - fast, fast]


def van_der_pol(t, y, p):
    return [y[1], p[0] * (1 - y[0] ** 2) * y[1] - y[0] + np.cos(t)]


def brusselator(t, y, p):
    u, v = y.reshape(2, -1)
    diffusion = 0.02 * (len(u) + 1) ** 2
    du = 1 + u * u * v - (p[0] + 1) * u + diffusion * np.diff(np.concatenate([[1], u, [1]]), 2)
    dv = p[0] * u - u * u * v + diffusion * np.diff(np.concatenate([[3], v, [3]]), 2)
    return np.concatenate([du, dv])


def random_network(n, reactions, seed):
    """Second-order reactions that keep the total, with Arrhenius rates at the temperature p[0]."""
    rng = np.random.default_rng(seed)
    species, heights = rng.integers(n, size=(reactions, 4)), rng.uniform(0, 8, reactions)

    def f(t, y, p):
        dydt = np.zeros(n)
        for (a, b, c, d), height in zip(species, heights, strict=True):
            rate = 1e3 * np.exp(-height / p[0]) * y[a] * y[b]
            np.add.at(dydt, [a, b, c, d], rate * np.array([-1, -1, 1, 1]))
        return dydt

    return f


def by_scipy(f, y0, span, p=(), **options):
    options = {"method": "LSODA", "rtol": 1e-12, "atol": 1e-15} | options
    run = solve_ivp(f, span, np.array(y0, float), args=(np.array(p, float),), **options)
    assert run.success
    return run.y.T if "t_eval" in options else run.y[:, -1]
