"""What can be checked of the GPU's code without a GPU."""

import numpy as np
import pytest
from models import brusselator, van_der_pol
from numpy.testing import assert_allclose
from sungpusparse import _native
from sungpusparse._code.elimination import plan_elimination
from sungpusparse._compilers import HEADERS
from sungpusparse._programs import Model, Trace
from sungpusparse._tracing.graph import Graph
from sungpusparse._tracing.trace import trace


def model_of(f, n, gradients=False):
    graph = Graph()
    rates = trace(graph, "f", f, n, 1)
    return Model(Trace(tuple(graph.operations), rates, (), 1, gradients, False, graph))


def forced(t, y, p):
    return brusselator(t, y, p) + np.interp(t, [0, 1], [0, 1]) * np.where(t > 1, np.nan, np.inf)


@pytest.mark.skipif(not _native.HAS_CUDA, reason="the package was built without CUDA")
@pytest.mark.parametrize(
    ("f", "n", "method", "mark"),
    [
        (van_der_pol, 2, "rodas4", "Lanes<1>"),
        (forced, 24, "rodas3", "Lanes<16>"),
        (forced, 24, "bdf", "Lanes<16>"),
        (forced, 100, None, "callbacks.cuh"),
    ],
)
def test_each_kind_of_kernel_compiles(f, n, method, mark):
    source = model_of(f, n, gradients=True).listing(True, method).source
    assert mark in source
    assert _native.compile_cuda(source, str(HEADERS), 80).startswith(b"\x7fELF")


def test_terms_of_the_parameters_are_computed_once():
    model = model_of(lambda t, y, p: -np.exp(-1 / p[0]) * y / np.sqrt(p[0]), 1)
    prepare, others = model.listing(True, None).source.split("SUNGPU_DEFINE_PREPARE")
    for term in "exp(", "sqrt(", " / ":
        assert term in prepare
        assert term not in others


def run_together(sums, values, add):
    """Takes one step as a team does, in which no lane may read what another writes."""
    old = values.copy()
    for target, pairs in sums.items():
        values[target] = add(old, target, pairs)


@pytest.mark.parametrize(("n", "density"), [(1, 1), (12, 1), (30, 0.05), (60, 0.1)])
def test_the_plan_solves_the_system(n, density):
    rng = np.random.default_rng(n)
    matrix = rng.normal(size=(n, n)) * (rng.random((n, n)) < density) + n * np.eye(n)
    plan = plan_elimination(n, zip(*matrix.nonzero(), strict=True), 10**6)
    places = sorted(plan.positions, key=plan.positions.get)
    a, x = np.array([matrix[place] for place in places]), np.ones(n)
    for stage in plan.stages:
        run_together(stage.multipliers, a, lambda old, k, pairs: old[k] / old[pairs[0][1]])
        run_together(
            stage.updates, a, lambda old, k, pairs: old[k] - sum(old[i] * old[j] for i, j in pairs)
        )

    def subtract(old, i, pairs):
        return old[i] - sum(a[entry] * old[k] for entry, k in pairs)

    for stage in plan.stages:
        run_together(stage.forward, x, subtract)
    for stage in reversed(plan.stages):
        run_together(stage.backward, x, lambda old, i, pairs: subtract(old, i, pairs) / a[i])
    assert_allclose(x, np.linalg.solve(matrix, np.ones(n)))


def test_a_band_needs_few_stages_and_a_dense_block_is_refused():
    band = [(i, j) for i in range(255) for j in (i - 1, i + 1) if 0 <= j < 255]
    assert len(plan_elimination(255, band, 10**6).stages) <= 10
    assert plan_elimination(100, np.ndindex(100, 100), 10**5) is None
