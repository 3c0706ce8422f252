"""Chooses where a call works, and keeps the work spaces of recent calls for the next ones."""

import os
from collections.abc import Hashable
from typing import Any, Literal

from . import _native

Backend = Literal["auto", "cuda", "cpu"]
HOST = -1  # the device number of the CPU

_FORKED = (
    "this process was forked after CUDA had started, and cannot use the GPU. Start it with "
    "multiprocessing.get_context('spawn'), or pass backend='cpu'"
)
_why_no_gpu: str | None = None

# The objects that no call is using, from the oldest to the newest. A finaliser may add one at any
# time, so there is no lock, and each change is a single operation on the dictionary.
_idle: dict[Hashable, Any] = {}
_MOST_IDLE = 4
_inherited: list[Any] = []


def _obstacle() -> str:
    global _why_no_gpu
    if _why_no_gpu is None:
        reason = _native.why_no_gpu()
        _why_no_gpu = _FORKED if "fork()" in reason else reason
    return _why_no_gpu


def gpu_available() -> bool:
    """Returns whether the package was built with CUDA, and has a GPU that it can use."""
    return not _obstacle()


def choose_device(backend: str, device_of_arrays: int) -> int:
    """Returns the number of the GPU that does the work, or HOST."""
    if backend not in ("auto", "cuda", "cpu"):
        raise ValueError(f"backend must be 'auto', 'cuda' or 'cpu', not {backend!r}")
    if backend == "cpu":
        return HOST
    obstacle = _obstacle()
    if not obstacle:
        return device_of_arrays if device_of_arrays != HOST else _native.current_device()
    if backend == "cuda" or obstacle == _FORKED:
        raise RuntimeError(f"the backend 'cuda' is not available: {obstacle}")
    return HOST


def take_idle(key: Hashable) -> Any:
    """Returns the object that was left under this key, or None. No other call then has it."""
    return _idle.pop(key, None)


def leave_idle(key: Hashable, value: object) -> None:
    _idle[key] = value
    for old in list(_idle)[:-_MOST_IDLE]:
        _idle.pop(old, None)


def release_memory() -> None:
    """Frees the work spaces that the last few calls have left for later ones."""
    _idle.clear()


def _disown_gpu() -> None:
    """A forked child cannot even free what its parent had on the GPU."""
    global _why_no_gpu
    if _why_no_gpu == "":
        _why_no_gpu = _FORKED
        _inherited.extend(_idle.values())
        _idle.clear()


os.register_at_fork(after_in_child=_disown_gpu)
