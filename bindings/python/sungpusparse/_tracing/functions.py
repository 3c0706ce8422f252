"""NumPy's functions in terms of the graph's operations. Importing this file registers them."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from .graph import LIBRARY_FUNCTIONS
from .symbols import (
    ARRAY_FUNCTIONS,
    UFUNCS,
    Symbol,
    TraceError,
    as_objects,
    elementwise,
    has_symbols,
    traceable,
)


def select(condition: Symbol, a: object, b: object) -> Symbol:
    return condition.call("select", a, b)


def _operation(name: str) -> Callable[..., Symbol]:
    return lambda x, *others: x.call(name, *others)


def _power(x: Symbol, exponent: Symbol) -> Symbol:
    """Small whole and half powers are products and roots, which cost a tenth of pow()."""
    value = float(exponent) if x.graph.is_constant(exponent.node) else math.inf
    if not (abs(value) <= 16 and (2 * value).is_integer()):
        return x.call("pow", exponent)
    whole, half = divmod(abs(value), 1)
    result = x.call("sqrt") if half else Symbol(x.graph, x.graph.constant(1.0))
    for bit in range(int(whole).bit_length()):
        x = x * x if bit > 0 else x
        result = result * x if int(whole) >> bit & 1 else result
    return result if value >= 0 else 1 / result


def _and(a: Symbol, b: Symbol) -> Symbol:
    return select(a, select(b, 1, 0), 0)


def _or(a: Symbol, b: Symbol) -> Symbol:
    return select(a, 1, select(b, 1, 0))


def _not(a: Symbol) -> Symbol:
    return select(a, 0, 1)


def _xor(a: Symbol, b: Symbol) -> Symbol:
    return select(a, _not(b), select(b, 1, 0))


def _add_exponentials(a: Symbol, b: Symbol) -> Symbol:
    smaller_share = select(a < b, a - b, b - a).call("exp")
    return smaller_share.call("log1p").call("add", select(a < b, b, a))


UFUNCS.update(
    {
        getattr(function, "__name__", name): _operation(name)
        for name, function in LIBRARY_FUNCTIONS.items()
    },
    add=_operation("add"),
    subtract=_operation("sub"),
    multiply=_operation("mul"),
    divide=_operation("div"),
    negative=_operation("neg"),
    positive=lambda x: x,
    conjugate=lambda x: x,
    absolute=_operation("fabs"),
    maximum=_operation("max"),
    minimum=_operation("min"),
    fmax=lambda a, b: select(_or(a >= b, b != b), a, b),
    fmin=lambda a, b: select(_or(a <= b, b != b), a, b),
    clip=lambda x, low, high: x.call("max", low).call("min", high),
    power=_power,
    float_power=_power,
    square=lambda x: x * x,
    reciprocal=lambda x: 1 / x,
    exp2=lambda x: 2.0**x,
    logaddexp=_add_exponentials,
    expit=lambda x: 1 / (1 + (-x).call("min", 700).call("exp")),
    deg2rad=lambda x: x * (math.pi / 180),
    rad2deg=lambda x: x * (180 / math.pi),
    floor_divide=lambda a, b: (a / b).call("floor"),
    remainder=lambda a, b: a - b * (a / b).call("floor"),
    fmod=lambda a, b: a - b * (a / b).call("trunc"),
    sign=lambda x: select(x > 0, 1, select(x < 0, -1, x)),
    heaviside=lambda x, at_zero: select(x > 0, 1, select(x < 0, 0, select(x == 0, at_zero, x))),
    less=_operation("lt"),
    less_equal=_operation("le"),
    greater=lambda a, b: b.call("lt", a),
    greater_equal=lambda a, b: b.call("le", a),
    equal=_operation("eq"),
    not_equal=lambda a, b: _not(a == b),
    isnan=lambda x: x != x,
    isfinite=lambda x: x - x == 0,
    logical_and=_and,
    logical_or=_or,
    logical_not=_not,
    logical_xor=_xor,
    bitwise_and=_and,
    bitwise_or=_or,
    invert=_not,
    bitwise_xor=_xor,
)

_where = np.frompyfunc(elementwise(select, lambda c, a, b: a if c else b), 3, 1)


def where(condition: object, a: object, b: object) -> Any:
    return traceable(_where(as_objects(condition), as_objects(a), as_objects(b)))


def _select(condlist: Sequence[object], choicelist: Sequence[object], default: object = 0) -> Any:
    for condition, choice in reversed(list(zip(condlist, choicelist, strict=True))):
        default = where(condition, choice, default)
    return default


def _clip(a: Any, a_min: Any = None, a_max: Any = None, *, min: Any = None, max: Any = None) -> Any:
    for limit, bound in (
        (a_min, np.maximum),
        (min, np.maximum),
        (a_max, np.minimum),
        (max, np.minimum),
    ):
        a = a if limit is None else bound(a, limit)
    return a


def _interp(
    x: Any, xp: Any, fp: Any, left: Any = None, right: Any = None, period: Any = None
) -> Any:
    if period is not None:
        raise TraceError("np.interp cannot be compiled with `period`. Pass it `x % period`")
    if np.ndim(xp) != 1 or np.shape(xp) != np.shape(fp) or len(xp) == 0:
        raise TraceError("np.interp needs xp and fp of one dimension and the same length")
    left, right = fp[0] if left is None else left, fp[-1] if right is None else right
    if not has_symbols(xp) and not np.all(np.diff(np.asarray(xp, float)) >= 0):
        raise TraceError("the points xp of np.interp must not fall or be NaN")
    if not has_symbols([xp, fp, left, right]):
        return _look_up(x, np.asarray(xp, float), np.asarray(fp, float), left, right)

    result = right
    for k in reversed(range(1, len(xp))):
        line = fp[k - 1] + (x - xp[k - 1]) * ((fp[k] - fp[k - 1]) / (xp[k] - xp[k - 1]))
        result = where(x < xp[k], line, result)
    return where(x < xp[0], left, result)


def _look_up(x: Any, xp: Any, fp: Any, left: float, right: float) -> Any:
    """The table has the points, and a start, a value and a slope for each piece between them.

    The code reads it when it runs, so that other data of the same length need no compiling.
    """
    graph = next(each.graph for each in as_objects(x).ravel().tolist() if isinstance(each, Symbol))
    widths = np.diff(xp)
    slopes = np.diff(fp) / np.where(widths > 0, widths, np.inf)
    pieces = np.c_[np.r_[xp[0], xp], np.r_[left, fp[:-1], right], np.r_[0, slopes, 0]]
    first = graph.add_table(np.r_[xp, pieces.ravel()])

    def look_up(x: Symbol) -> Symbol:
        piece = 3 * x.call("search", first, len(xp))
        start, value, slope = ((piece + (first + len(xp) + k)).call("load") for k in range(3))
        result: Symbol = value + slope * (x - start)
        return result

    on_each = elementwise(look_up, lambda x: np.interp(x, xp, fp, left, right))
    return np.frompyfunc(on_each, 1, 1)(as_objects(x))


def _filled_like(value: float) -> Callable[..., Any]:
    return lambda a, dtype=None, *, shape=None: np.full(shape or np.shape(a), value, dtype)


ARRAY_FUNCTIONS.update(
    {
        np.where: where,
        np.select: _select,
        np.clip: _clip,
        np.interp: _interp,
        np.linalg.norm: lambda x, axis=None: np.sqrt(np.sum(np.square(x), axis)),
        np.dot: lambda a, b: np.multiply(a, b)
        if 0 in (np.ndim(a), np.ndim(b))
        else np.matmul(a, b),
        np.zeros_like: _filled_like(0.0),
        np.ones_like: _filled_like(1.0),
        np.empty_like: lambda a, dtype=None, *, shape=None: np.empty(shape or np.shape(a), object),
    }
)
