"""Takes arrays from the caller's library, and makes the results with it.

A *space* is where the arrays of one call lie: in NumPy on the host, or in the caller's library on a
GPU. All its arrays are contiguous. It never imports a library that the caller has not.
"""

import sys
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._backends import HOST, choose_device

Array = Any  # of NumPy, CuPy, PyTorch, JAX or another library that has DLPack
Shape = tuple[int, ...]

_CUDA_MEMORY = (2, 13)  # DLPack's numbers for device memory and managed memory


def _library_of(value: object) -> str:
    if isinstance(value, (np.ndarray, list)):
        return "numpy"
    for name, kind in ("torch", "Tensor"), ("cupy", "ndarray"):
        if isinstance(value, getattr(sys.modules.get(name), kind, ())):
            return name
    return "dlpack" if hasattr(value, "__dlpack__") else "numpy"


def _device_of(value: Array, library: str) -> int:
    if library == "torch":
        return int(value.get_device()) if value.is_cuda else HOST
    if library == "cupy":
        return int(value.device.id)
    kind, number = value.__dlpack_device__()
    return int(number) if kind in _CUDA_MEMORY else HOST


def on_host(name: str, value: Array) -> NDArray[Any]:
    """Returns the caller's argument `name` as a NumPy array of real numbers, of any type."""
    library = _library_of(value)
    if isinstance(value, np.ma.MaskedArray) and np.ma.is_masked(value):
        raise ValueError(f"{name} has masked values")
    try:
        if library == "torch":
            value = (value.double() if value.is_floating_point() else value).numpy(force=True)
        elif library == "cupy":
            value = value.get()
        elif library == "dlpack" and not hasattr(value, "__array__"):
            value = np.from_dlpack(value)
        array = np.asarray(value)
    except (TypeError, ValueError, BufferError) as error:
        raise TypeError(f"{name} must be an array of real numbers: {error}") from error
    if array.dtype.kind not in "biuf":
        raise TypeError(f"{name} must be an array of real numbers, but has the type {array.dtype}")
    return array


def doubles(name: str, value: Array) -> NDArray[np.float64]:
    if type(value) in (float, int):  # Times and tolerances are worth this short cut.
        return np.array(value, np.float64)
    array = on_host(name, value).astype(np.float64, order="C", copy=False)
    return array if array.flags.aligned else array.copy()


class Space:
    """NumPy's arrays. `convert` turns a result into the kind of array that the caller has given."""

    device = HOST
    is_ordered = True  # whether the caller's later work waits for what is queued on stream()
    xp: Any = np

    def __init__(self, convert: Callable[[Array], Array] = lambda array: array) -> None:
        self.give = convert

    @property
    def on_host(self) -> bool:
        return self.device == HOST

    def take(self, name: str, value: Array) -> Array:
        """Returns an argument as doubles. That may be the caller's own array."""
        return doubles(name, value)

    def empty(self, shape: Shape, dtype: str = "float64") -> Array:
        return np.empty(shape, dtype)

    def copy(self, array: Array, shape: Shape) -> Array:
        """Returns a new array of this shape, to which the given one is broadcast."""
        result = self.empty(shape)
        if self.on_host and array.shape == shape and array.flags.c_contiguous:
            _native.copy_on_host(self.address(result), self.address(array), array.nbytes)
        else:
            result[...] = array
        return result

    def spread(self, array: Array, shape: Shape) -> Array:
        """Does the same, but returns the array itself if it has that shape."""
        return array if tuple(array.shape) == shape else self.copy(array, shape)

    def from_host(self, array: NDArray[Any]) -> Array:
        return array

    def address(self, array: Array) -> int:
        return _native.address_of(array)

    def stream(self) -> tuple[int, object]:
        """Returns the caller's CUDA stream, and the object that keeps it alive."""
        return 0, None


class _DeviceSpace(Space):
    library = "dlpack"

    def __init__(self, xp: Any, device: int, place: Any) -> None:
        super().__init__()
        self.xp, self.device, self._place = xp, device, place

    def take(self, name: str, value: Array) -> Array:
        library = _library_of(value)
        device = HOST if library == "numpy" else _device_of(value, library)
        if device == HOST:
            return self.from_host(doubles(name, value))
        if device != self.device:
            raise ValueError(f"{name} is on GPU {device}, but the work is on GPU {self.device}")
        if library != self.library:
            value = self.xp.from_dlpack(value.detach() if library == "torch" else value)
        if value.dtype != self.xp.float64 and "complex" in str(value.dtype):
            raise TypeError(
                f"{name} must be an array of real numbers, but has the type {value.dtype}"
            )
        return self._as_doubles(value)

    def _as_doubles(self, array: Array) -> Array:
        return self.xp.asarray(array, dtype=self.xp.float64)

    def empty(self, shape: Shape, dtype: str = "float64") -> Array:
        return self.xp.empty(shape, dtype=getattr(self.xp, dtype), device=self._place)

    def from_host(self, array: NDArray[Any]) -> Array:
        return self.xp.asarray(array, device=self._place, copy=True)


class _StandardSpace(_DeviceSpace):
    """A library of the array API standard, such as JAX, whose arrays may be immutable.

    Only new arrays are written to, before anyone else has seen them. DLPack's export orders the
    library's work before the default stream, and a call waits for its own.
    """

    is_ordered = False

    def copy(self, array: Array, shape: Shape) -> Array:
        return self.xp.asarray(self.xp.broadcast_to(array, shape), copy=True)


class _TorchSpace(_DeviceSpace):
    library = "torch"

    def _as_doubles(self, array: Array) -> Array:
        return array.detach().double().resolve_neg().contiguous()

    def from_host(self, array: NDArray[Any]) -> Array:
        return self.xp.tensor(array, device=self._place)

    def address(self, array: Array) -> int:
        return int(array.data_ptr())

    def stream(self) -> tuple[int, object]:
        stream = self.xp.cuda.current_stream(self.device)
        return stream.cuda_stream, stream


class _CupySpace(_DeviceSpace):
    library = "cupy"

    def _as_doubles(self, array: Array) -> Array:
        return array.astype(np.float64, order="C", copy=False)

    def empty(self, shape: Shape, dtype: str = "float64") -> Array:
        return self.xp.empty(shape, dtype)

    def copy(self, array: Array, shape: Shape) -> Array:
        if array.shape != shape or not array.flags.c_contiguous:
            return super().copy(array, shape)
        result = self.empty(shape)  # CuPy's own copy takes longer to start than a small one to run.
        result.data.copy_from_device_async(array.data, array.nbytes)
        return result

    def from_host(self, array: NDArray[Any]) -> Array:
        return self.xp.asarray(array, blocking=True)

    def address(self, array: Array) -> int:
        return int(array.data.ptr)

    def stream(self) -> tuple[int, object]:
        stream = self.xp.cuda.get_current_stream()
        return stream.ptr, stream


def _space_of(name: str, value: Array, library: str, device: int, stays: bool) -> Space:
    """`stays` says whether the work is on the value's GPU."""
    if library == "cupy":
        cupy = sys.modules["cupy"]
        if cupy.cuda.runtime.getDevice() != device:
            raise ValueError(f"{name} is on GPU {device}, which is not CuPy's current one")
        return _CupySpace(cupy, device, None) if stays else Space(cupy.asarray)
    if library == "torch":
        torch, place = sys.modules["torch"], value.device
        if stays:
            return _TorchSpace(torch, device, place)
        return Space(lambda array: torch.as_tensor(array, device=place))
    if not hasattr(value, "__array_namespace__"):
        return Space()

    xp, place = value.__array_namespace__(), value.device
    jax = sys.modules.get("jax")
    if jax is not None and isinstance(value, jax.Array) and not jax.config.jax_enable_x64:
        raise TypeError(
            f"{name} is an array of JAX, which cannot hold the results in double precision "
            "without jax.config.update('jax_enable_x64', True)"
        )
    if stays:
        return _StandardSpace(xp, device, place)
    return Space(lambda array: xp.asarray(array, device=place))


def choose_space(
    backend: str, device_of_work: int | None = None, /, **arguments: Array
) -> tuple[Space, int]:
    """Returns the space of a call's arrays, and the device that works on them.

    The caller's `backend` chooses that device unless it is given. The results take their kind from
    the first argument that is on a GPU, or else from the first one that is not NumPy's.
    """
    chosen = None
    for name, value in arguments.items():
        if value is None or (library := _library_of(value)) == "numpy":
            continue
        device = _device_of(value, library)
        if chosen is None or device != HOST:
            chosen = name, value, library, device
        if device != HOST:
            break
    given = HOST if chosen is None else chosen[3]
    work = choose_device(backend, given) if device_of_work is None else device_of_work
    return Space() if chosen is None else _space_of(*chosen, work == given != HOST), work


def count_cells(*arguments: tuple[str, Array, int]) -> int | None:
    """Returns the number of cells, or None if no argument has an axis for them.

    Each argument comes with its name, and with the number of axes that one cell's value has.
    A first axis before those runs over the cells, and may have the length 1 for all of them.
    """
    cells, first = None, ""
    for name, array, axes in arguments:
        if array is None or array.ndim == axes:
            continue
        if array.ndim != axes + 1:
            raise ValueError(
                f"{name} must have {axes} or {axes + 1} dimensions, but its shape is "
                f"{tuple(array.shape)}"
            )
        if cells is None or cells == 1:
            cells, first = array.shape[0], name
        elif array.shape[0] not in (1, cells):
            raise ValueError(f"{name} has {array.shape[0]} cells, but {first} has {cells}")
    if cells is not None and cells >= 2 ** (_native.INDEX_BITS - 1):
        raise ValueError(f"{first} has {cells} cells, which is more than one call can take")
    return cells
