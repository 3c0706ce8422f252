"""`factor` and its solves, beside LAPACK."""

import numpy as np
import pytest
import scipy.sparse
import sungpusparse as sgs
from numpy.testing import assert_allclose, assert_array_equal


def random_batch(blocks, n, seed=0):
    rng = np.random.default_rng(seed)
    pattern = scipy.sparse.csr_array((rng.random((n, n)) < 0.2) + np.eye(n))
    dense = rng.normal(size=(blocks, n, n)) * pattern.toarray().astype(bool) + 6 * np.eye(n)
    return pattern.indptr, pattern.indices, dense[:, *pattern.nonzero()], dense


def by_lapack(dense, b, transpose=False):
    return np.linalg.solve(dense.swapaxes(1, 2) if transpose else dense, b[..., None])[..., 0]


@pytest.mark.parametrize(("blocks", "n"), [(1, 1), (33, 5), (70, 54), (2, 300)])
def test_both_solves(backend, library, blocks, n):
    indptr, indices, values, dense = random_batch(blocks, n)
    b = np.random.default_rng(1).normal(size=(blocks, n))
    given = [library.array(array) for array in (indptr, indices, values, b)]
    lu = sgs.factor(*given[:3], backend=backend)
    for transpose in False, True, False:
        x = library.numpy(lu.solve(given[3], transpose=transpose))
        assert_allclose(x, by_lapack(dense, b, transpose), 1e-9, 1e-11)
    assert_array_equal(library.numpy(lu.status), 0)
    assert_array_equal(library.numpy(given[2]), values)
    assert_array_equal(library.numpy(given[3]), b)


@pytest.mark.parametrize("transpose", [False, True])
def test_bad_pivots_keep_the_guarantee(backend, transpose):
    rng = np.random.default_rng(2)
    dense = rng.normal(size=(60, 12, 12))
    dense[::2, range(12), range(12)] *= 10.0 ** -rng.integers(8, 30, (30, 1))
    dense[1::4, 0, 0] = 0
    b = rng.normal(size=(60, 12))
    lu = sgs.factor(
        12 * np.arange(13), np.tile(range(12), 12), dense.reshape(60, -1), backend=backend
    )
    x, matrices = lu.solve(b, transpose), dense.swapaxes(1, 2) if transpose else dense
    residual = np.einsum("bij,bj->bi", matrices, x) - b
    assert_array_equal(lu.status, 0)
    assert np.all(abs(residual).max(1) <= 1e-10 * abs(matrices).sum(2).max(1) * abs(x).max(1))


def test_a_block_fails_alone(backend):
    indptr, indices, values, dense = random_batch(4, 6)
    values[1], values[2, 3] = 0, np.nan
    lu = sgs.factor(indptr, indices, values, backend=backend)
    assert_array_equal(np.sign(lu.status), [0, 1, -1, 0])
    for transpose in False, True:
        x = lu.solve(np.ones(6), transpose)
        assert np.isnan(x[1:3]).all()
        assert_allclose(x[::3], by_lapack(dense[::3], np.ones((2, 6)), transpose))


@pytest.mark.parametrize(
    "change", [lambda v: 2 * v[2, 1], lambda v: v[2, 0], lambda v: v[2, 1] * (1 + 2e-16)]
)
def test_the_values_are_those_at_factor(backend, library, change):
    if library.name == "jax":
        pytest.skip("JAX's arrays cannot be changed")
    indptr, indices, values, dense = random_batch(3, 8)
    given, b = library.array(np.ascontiguousarray(values)), np.ones((3, 8))
    lu = sgs.factor(indptr, indices, given, backend=backend)
    given[2, 1] = change(given)
    assert_allclose(lu.solve(b), by_lapack(dense, b))
    if library.on_gpu and backend == "cuda":
        with pytest.raises(RuntimeError, match="values has been changed"):
            lu.solve(b, transpose=True)
    else:
        assert_allclose(lu.solve(b, transpose=True), by_lapack(dense, b, True))


def test_factors_of_one_pattern_are_independent(backend):
    indptr, indices, values, dense = random_batch(3, 8)
    b = np.ones((3, 8))
    sgs.factor(indptr, indices, 0 * values, backend=backend).solve(b, transpose=True)
    first, second = (sgs.factor(indptr, indices, k * values, backend=backend) for k in (1, 2))
    for lu, k in (first, 1), (second, 2):
        assert_allclose(lu.solve(b, transpose=True), by_lapack(k * dense, b, True))
        assert_array_equal(lu.status, 0)


def test_scipys_matrices(backend):
    dense = [random_batch(1, 9, seed)[3][0] for seed in range(3)]
    twice = scipy.sparse.coo_array(np.hstack([dense[2], dense[2]]) / 2)
    with_duplicates = scipy.sparse.coo_array((twice.data, (twice.row, twice.col % 9)))
    matrices = [
        scipy.sparse.csr_matrix(dense[0]),
        scipy.sparse.csc_array(dense[1]),
        with_duplicates,
    ]
    expected = by_lapack(np.array(dense), np.ones((3, 9)))
    assert_allclose(sgs.factor(matrices, backend=backend).solve(np.ones((3, 9))), expected)
    assert_allclose(sgs.factor(matrices[1], backend=backend).solve(np.ones(9)), expected[1])


def test_no_blocks_and_no_entries(backend):
    lu = sgs.factor([0, 1], [0], np.empty((0, 1)), backend=backend)
    assert lu.solve(np.empty((0, 1)), transpose=True).shape == (0, 1)
    assert lu.status.shape == (0,)
    lu = sgs.factor([0, 0], [], np.empty((2, 0)), backend=backend)
    assert np.isnan(lu.solve([1], transpose=True)).all()
    assert_array_equal(lu.status, 1)


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (([0, 1, 3], [0, 1], [[1, 1]]), "indptr"),
        (([1, 1, 2], [0, 1], [[1, 1]]), "indptr"),
        (([0, 3, 2], [0, 1], [[1, 1]]), "indptr"),
        (([0.0, 1, 2], [0, 1], [[1, 1]]), "indptr"),
        (([], [], [[]]), "indptr"),
        (([0, 1, 2], [0, 2], [[1, 1]]), "indices"),
        (([0, 1, 2], [0, 2**32 + 1], [[1, 1]]), "indices"),
        (([0, 1, 2], [0, 1], [[1, 1, 1]]), "values"),
        (([0, 1, 2], [0, 1], [[1j, 1]]), "values"),
        (([0, 1, 2], [0, 1], None), "values"),
        ((np.eye(2),), "SciPy"),
        ((scipy.sparse.eye(2, 3),), "square"),
    ],
)
def test_a_wrong_argument_is_named(arguments, named):
    with pytest.raises((ValueError, TypeError), match=named):
        sgs.factor(*arguments)


@pytest.mark.parametrize("b", [np.ones((3, 2)), np.ones((2, 3)), np.ones((2, 2, 1)), 1.0, "b"])
def test_a_wrong_right_hand_side_is_named(b):
    with pytest.raises((ValueError, TypeError), match="^b "):
        sgs.factor([0, 1, 2], [0, 1], np.ones((2, 2))).solve(b)
