"""Factors batches of sparse matrices, and solves with the factors."""

import sys
import threading
from collections.abc import Hashable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arrays import Array, Space, choose_space, on_host
from ._backends import Backend, leave_idle, take_idle


class Factorization:
    """The factors of a batch of matrices, as `factor` returns them.

    `blocks` is the number of matrices, and `n` their size.
    """

    _factors: _native.Factors | None = None

    def __init__(
        self, indptr: NDArray[Any], indices: NDArray[Any], values: Array, backend: Backend
    ) -> None:
        self._space, self._device = choose_space(backend, values=values)
        values = self._space.take("values", values)
        if indptr.ndim != 1 or indptr.size < 2 or indices.ndim != 1:
            raise ValueError("indptr and indices must have one dimension, and indptr n + 1 values")
        if values.ndim not in (1, 2) or values.shape[-1] != indices.size:
            raise ValueError(
                f"values must have the shape (blocks, {indices.size}), with a value for each of "
                f"the indices, but has {tuple(values.shape)}"
            )
        self._shape = tuple(values.shape)
        self.blocks: int = values.shape[0] if values.ndim == 2 else 1
        self.n: int = indptr.size - 1
        self._has_transposed = False
        self._lock = threading.Lock()

        # Host arrays are copied. A device array is needed again if the transposes are factored.
        self._values = None if self._space.on_host else values
        pattern = indptr.dtype, indptr.tobytes(), indices.dtype, indices.tobytes()
        self._key: Hashable = pattern, self.blocks, self._device
        factors = take_idle(self._key)
        if factors is None:
            arrays = _checked_pattern(indptr, indices)
            factors = _native.Factors(*arrays, self.blocks, self._device) if self.blocks else None
        if factors is not None:
            factors.set_stream(*self._space.stream())
            factors.factor(self._space.address(values), self._space.on_host)
        self._factors = factors

    def __del__(self) -> None:
        if self._factors is not None and not sys.is_finalizing():
            leave_idle(self._key, self._factors)

    @property
    def status(self) -> Array:
        """For each block: 0 if it was factored, -1 if it is not finite, or 1 + the row of failure.

        A block also counts as failed once its transpose has.
        """
        status = np.zeros(self.blocks, np.int32)
        if self._factors is not None:
            with self._lock:
                self._factors.mark_failures(_native.address_of(status))
        return self._space.give(self._space.from_host(status.reshape(self._shape[:-1])))

    def solve(self, b: Array, transpose: bool = False) -> Array:
        """Returns the solutions x of A x = b, which are NaN for a block that has failed.

        Args:
            b: One right-hand side for each block, in the shape (blocks, n), or (n,) for all.
            transpose: Solves with the transposes, which the first such call factors. It raises a
                RuntimeError if `values` is an array on the GPU, and has been changed since.

        With arrays of CuPy or PyTorch on the GPU, the work is only queued on the current stream.
        """
        space, _ = choose_space("auto", self._device, b=b)
        b = space.take("b", b)
        shape = (self.blocks, self.n) if b.ndim == 2 else (*self._shape[:-1], self.n)
        if tuple(b.shape) not in (shape, (self.n,)):
            raise ValueError(f"b must have the shape {(self.blocks, self.n)}, not {tuple(b.shape)}")
        b, x = space.spread(b, shape), space.empty(shape)
        if self._factors is not None:
            with self._lock:
                self._solve(self._factors, space, x, b, bool(transpose))
        return space.give(x)

    def _solve(
        self, factors: _native.Factors, space: Space, x: Array, b: Array, transpose: bool
    ) -> None:
        factors.set_stream(*space.stream())
        if transpose and not self._has_transposed:
            values = self._values
            is_intact = values is None or tuple(values.shape) == self._shape
            if values is not None:
                values = self._space.take("values", values)
            address = 0 if values is None else self._space.address(values)
            if not is_intact or not factors.factor_transposed(address):
                raise RuntimeError(
                    "values has been changed since `factor`, so the transposes cannot be factored. "
                    "Give `factor` a copy, or make a transposed solve before the change"
                )
            self._has_transposed, self._values = True, None
        factors.solve(space.address(x), space.address(b), space.on_host, transpose)
        if not space.is_ordered:
            factors.wait()


def factor(
    indptr: Array, indices: Array = None, values: Array = None, *, backend: Backend = "auto"
) -> Factorization:
    """Factors a batch of square sparse matrices, or *blocks*, that share one pattern.

    Every block's factors are checked, and repaired with row exchanges if need be. A singular block
    raises nothing, but shows in the result's `status`.

    Args:
        indptr: Where each row starts in `indices`, as in CSR. Or, in place of all three arrays, a
            sparse matrix of SciPy, or a list of them whose patterns may differ.
        indices: The column of each stored value. A row may be unsorted, and duplicates add up.
        values: The stored values, in the shape (blocks, nnz), or (nnz,) for one matrix.
        backend: "cuda", "cpu", or "auto" for the GPU if there is one.
    """
    if indices is None and values is None:
        indptr, indices, values = _from_scipy(indptr)
    return Factorization(on_host("indptr", indptr), on_host("indices", indices), values, backend)


def _checked_pattern(indptr: NDArray[Any], indices: NDArray[Any]) -> tuple[Array, Array]:
    for name, array in ("indptr", indptr), ("indices", indices):
        if array.size and array.dtype.kind not in "iu":
            raise TypeError(f"{name} must have integers, not {array.dtype}")
    n = indptr.size - 1
    if indptr[0] != 0 or indptr[-1] != indices.size or np.any(indptr[1:] < indptr[:-1]):
        raise ValueError(f"indptr must rise from 0 to {indices.size}, the length of indices")
    if np.any((indices < 0) | (indices >= n)):
        raise ValueError(f"indices must lie from 0 to {n - 1}")
    dtype = f"int{_native.INDEX_BITS}"
    return indptr.astype(dtype), indices.astype(dtype)


def _from_scipy(matrices: Any) -> tuple[Array, Array, Array]:
    """Returns the union of the matrices' patterns, and their values in it."""
    is_batch = isinstance(matrices, list | tuple)
    blocks = list(matrices) if is_batch else [matrices]
    if not blocks or not all(hasattr(block, "tocoo") for block in blocks):
        raise TypeError("factor needs indptr, indices and values, or sparse matrices of SciPy")
    n = blocks[0].shape[0]
    if any(block.shape != (n, n) for block in blocks):
        raise ValueError("the matrices must be square, and of one size")
    entries = [block.tocoo() for block in blocks]
    places = [on_host("row", e.row).astype(np.int64) * n + on_host("col", e.col) for e in entries]
    union = np.unique(np.concatenate(places))
    values = np.zeros((len(blocks), union.size))
    for row, own, block in zip(values, places, entries, strict=True):
        np.add.at(row, np.searchsorted(union, own), on_host("each matrix", block.data))
    return (
        np.searchsorted(union, n * np.arange(n + 1)),
        union % n,
        values if is_batch else values[0],
    )
