"""Checks the options that several functions take. Each message names the caller's argument."""

import math
import operator
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, Literal, TypeVar

from ._arrays import Array, doubles

Method = Literal["auto", "bdf", "rodas3", "rodas4", "rodas5p"]
Progress = bool | Callable[[int, int], object]

# The values of SUNGpuMethod, and the number of each method's stages.
METHODS = {"bdf": 0, "rodas3": 1, "rodas4": 2, "rodas5p": 3}
STAGES = {"bdf": 0, "rodas3": 4, "rodas4": 6, "rodas5p": 8}

T = TypeVar("T")


def one_of(name: str, value: object, choices: Mapping[Any, T]) -> T:
    if not isinstance(value, str | bool) or value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}")
    return choices[value]


def method_of(method: object, automatic: str) -> str:
    return one_of("method", method, {"auto": automatic} | {name: name for name in METHODS})


def number(name: str, value: Any) -> float:
    if isinstance(value, float | int):
        return float(value)
    array = doubles(name, value)
    if array.ndim != 0:
        raise ValueError(f"{name} must be one number, but has the shape {array.shape}")
    return float(array)


def count(name: str, value: Any) -> int:
    try:
        result = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be an integer, not {value!r}") from None
    if not 1 <= result < 2**31:
        raise ValueError(f"{name} must be from 1 to {2**31 - 1}, not {result}")
    return result


def for_each_unknown(name: str, value: Array, n: int) -> tuple[float, ...]:
    """Returns n values, of which the caller may give one for all."""
    if isinstance(value, float | int):
        return (float(value),) * n
    array = doubles(name, value)
    if array.shape not in ((), (n,)):
        raise ValueError(f"{name} must be one value or {n}, but has the shape {array.shape}")
    return tuple(array.tolist()) if array.ndim else (float(array),) * n


def tolerances(rtol: object, atol: Array, n: int) -> tuple[float, tuple[float, ...]]:
    relative, absolute = number("rtol", rtol), for_each_unknown("atol", atol, n)
    for name, values in ("rtol", [relative]), ("atol", absolute):
        if not all(0 <= value < math.inf for value in values):
            raise ValueError(f"{name} must be finite and not negative")
    return relative, absolute


@contextmanager
def reporter(progress: Progress, cells: int) -> Iterator[Callable[[int, int], object] | None]:
    """Gives the function that is told the number of finished cells, if there is one."""
    if not isinstance(progress, bool) and not callable(progress):
        raise TypeError(f"progress must be True, False or a function, not {progress!r}")
    if progress is not True:
        yield progress if callable(progress) else None
        return
    from tqdm.auto import tqdm

    with tqdm(total=cells, unit="cell") as bar:
        yield lambda finished, _: bar.update(finished - bar.n)
