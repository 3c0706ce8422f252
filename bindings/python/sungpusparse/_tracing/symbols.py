"""The numbers and arrays that a model's function is given, which record what is done to them."""

import numbers
from collections.abc import Callable
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from .graph import Graph, Node

# functions.py fills these two. The first has NumPy's ufuncs by name, as functions of symbols.
UFUNCS: dict[str, Callable[..., "Symbol"]] = {}
ARRAY_FUNCTIONS: dict[Callable[..., Any], Callable[..., Any]] = {}


class TraceError(TypeError):
    """A model's function does something that cannot be compiled."""


def node_of(graph: Graph, value: object) -> Node:
    if isinstance(value, Symbol):
        if value.graph is not graph:
            raise TraceError("it uses a value that was kept from an earlier call of the function")
        return value.node
    if isinstance(value, float | int | numbers.Real | np.bool_):
        return graph.constant(float(value))
    if isinstance(value, np.ndarray) and value.size == 1:
        return node_of(graph, value.item())
    raise TraceError(f"a real number is needed, but there is a {type(value).__name__}")


def _arithmetic(name: str, ufunc: np.ufunc) -> tuple[Callable[..., Any], Callable[..., Any]]:
    """Returns an operator and its reflection. Most of a trace's time is spent in them."""

    def forward(self: "Symbol", other: Any) -> Any:
        if type(other) is not Symbol and isinstance(other, np.ndarray | list | tuple):
            return ufunc(self, other)
        graph = self.graph
        return Symbol(graph, graph.apply(name, self.node, node_of(graph, other)))

    def reflected(self: "Symbol", other: Any) -> Any:
        return Symbol(self.graph, node_of(self.graph, other)).call(name, self)

    return forward, reflected


class Symbol(np.lib.mixins.NDArrayOperatorsMixin):
    """A real number that is not known until the model runs."""

    __slots__ = ("graph", "node")
    shape = ()
    ndim = 0

    def __init__(self, graph: Graph, node: Node) -> None:
        self.graph = graph
        self.node = node

    def call(self, name: str, *others: object) -> "Symbol":
        """Returns the graph's operation of this symbol and of the others."""
        nodes = [node_of(self.graph, other) for other in others]
        return Symbol(self.graph, self.graph.apply(name, self.node, *nodes))

    # `x += 1` makes a new symbol, as it makes a new float.
    __add__, __radd__ = __iadd__, _ = _arithmetic("add", np.add)
    __sub__, __rsub__ = __isub__, _ = _arithmetic("sub", np.subtract)
    __mul__, __rmul__ = __imul__, _ = _arithmetic("mul", np.multiply)
    __truediv__, __rtruediv__ = __itruediv__, _ = _arithmetic("div", np.divide)
    del _

    def __pow__(self, exponent: Any) -> Any:
        if isinstance(exponent, np.ndarray | list | tuple):
            return np.power(as_objects(self).view(SymbolArray), exponent)
        return UFUNCS["power"](self, Symbol(self.graph, node_of(self.graph, exponent)))

    def __neg__(self) -> "Symbol":
        return self.call("neg")

    def __bool__(self) -> bool:
        return bool(
            self._known(
                "it takes a branch by a value that differs from cell to cell or from time to time. "
                "Write np.where(condition, a, b) for `if`, & and | for `and` and `or`, and "
                "np.maximum and np.minimum for max and min"
            )
        )

    def __float__(self) -> float:
        return self._known(
            "it needs a plain number where the value is not yet known. Use NumPy's functions, "
            "such as np.exp for math.exp, and store values only in a list or in an array that the "
            "function itself has made with np.zeros"
        )

    def __index__(self) -> NoReturn:
        raise TraceError(
            "it needs an integer where the value is not yet known. Choose a value with np.where, "
            "or look it up with np.interp"
        )

    def _known(self, complaint: str) -> float:
        if not self.graph.is_constant(self.node):
            raise TraceError(complaint)
        return self.graph.value(self.node)

    def __getattr__(self, name: str) -> Callable[..., "Symbol"]:
        """On a plain array of objects, a ufunc calls each element's method of its own name."""
        if name not in UFUNCS:
            raise AttributeError(f"a traced value has no attribute {name!r}")
        return lambda *others: elementwise(UFUNCS[name])(self, *others)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        # An operator such as **= names its left side as the output.
        if isinstance(options.get("out", [None])[0], Symbol):
            del options["out"]
        return _apply_ufunc(ufunc, method, inputs, options)

    def __array_function__(self, function: Any, _types: Any, inputs: Any, options: Any) -> Any:
        return _apply_function(function, inputs, options)


class SymbolArray(np.ndarray[Any, np.dtype[np.object_]]):
    """An array of symbols and numbers, on which NumPy's functions record their work."""

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        return _apply_ufunc(ufunc, method, inputs, options)

    def __array_function__(self, function: Any, _types: Any, inputs: Any, options: Any) -> Any:
        return _apply_function(function, inputs, options)

    def __getitem__(self, key: Any) -> Any:
        return np.ndarray.__getitem__(self, key if type(key) is int else _checked_key(key))

    def __setitem__(self, key: Any, value: Any) -> None:
        super().__setitem__(_checked_key(key), value)

    def astype(self, dtype: Any, *others: Any, **options: Any) -> Any:
        if np.dtype(dtype).kind == "f":
            return self.copy()
        return np.asarray(self).astype(dtype, *others, **options)


def _checked_key(key: Any) -> Any:
    if isinstance(key, Symbol | SymbolArray):
        raise TraceError("it picks elements by values that are not yet known. Use np.where")
    return key


def has_symbols(value: object) -> bool:
    if isinstance(value, np.ndarray):
        return value.dtype == object and any(map(has_symbols, np.asarray(value).flat))
    if isinstance(value, list | tuple):
        return any(map(has_symbols, value))
    return isinstance(value, Symbol)


def as_objects(value: object) -> NDArray[np.object_]:
    return np.asarray(value, dtype=object)


def traceable(result: Any) -> Any:
    """Returns a result such that symbols can be stored in it, if it is an array of reals."""
    if not isinstance(result, np.ndarray) or result.dtype.kind not in "fO":
        return result
    return result.astype(object, copy=False).view(SymbolArray) if result.ndim else result.item()


def elementwise(function: Callable[..., Symbol], otherwise: Any = None) -> Callable[..., Any]:
    """Extends a function of symbols to numbers. Numbers alone are passed to `otherwise`."""

    def apply(*values: Any) -> Any:
        graph = next((value.graph for value in values if isinstance(value, Symbol)), None)
        if graph is None:
            return otherwise(*(float(value) for value in values))
        return function(*(Symbol(graph, node_of(graph, value)) for value in values))

    return apply


def _without_tracing(value: Any, dtype: type) -> Any:
    """Replaces what would call back into this file by NumPy's own arrays of `dtype`."""
    if type(value) in (list, tuple):
        return type(value)(_without_tracing(item, dtype) for item in value)
    return np.asarray(value, dtype) if isinstance(value, Symbol | SymbolArray) else value


def _apply_function(function: Any, inputs: Any, options: dict[str, Any]) -> Any:
    has_any = has_symbols([inputs, list(options.values())])
    if has_any and function in ARRAY_FUNCTIONS:
        return traceable(ARRAY_FUNCTIONS[function](*inputs, **options))
    # A function that writes into an argument must get the array itself.
    if has_any or "out" in options or function in (np.copyto, np.fill_diagonal, np.put):
        dispatch = np.ndarray.__array_function__
        return traceable(dispatch(as_objects(0), function, (np.ndarray,), inputs, options))
    options = {name: _without_tracing(value, float) for name, value in options.items()}
    return traceable(function(*_without_tracing(inputs, float), **options))


def _apply_ufunc(ufunc: np.ufunc, method: str, inputs: Any, options: dict[str, Any]) -> Any:
    out = options.pop("out", [None])[0]
    if method == "at":
        target = inputs[0]
        for index, *operands in np.broadcast(inputs[1], *map(as_objects, inputs[2:])):
            target[index] = ufunc(target[index], *operands)
        return None
    if options.get("where", True) is not True:
        raise TraceError(f"it gives np.{ufunc.__name__} the option `where`. Use np.where")

    if not has_symbols(inputs):
        result = getattr(ufunc, method)(*_without_tracing(inputs, float), **options)
    elif ufunc is np.matmul:
        result = _matmul(*inputs)
    elif ufunc.__name__ in UFUNCS:
        options.pop("dtype", None)
        on_each = elementwise(UFUNCS[ufunc.__name__], ufunc)
        on_objects = np.frompyfunc(on_each, ufunc.nin, 1, identity=None)
        result = getattr(on_objects, method)(*map(as_objects, inputs), **options)
    else:
        raise TraceError(f"the function {ufunc.__name__} cannot be compiled")
    if out is None:
        return traceable(result)
    out[...] = result
    return out


def _matmul(a: Any, b: Any) -> Any:
    """A matrix of numbers is usually sparse, and only its other entries are looked at."""
    if np.ndim(a) != 2 or np.ndim(b) != 1 or len(b) != np.shape(a)[1] or has_symbols(a):
        return as_objects(a) @ as_objects(b)
    matrix, vector = np.asarray(a, float), as_objects(b)
    result = as_objects([0.0] * len(matrix))
    for i, j in zip(*matrix.nonzero(), strict=True):
        result[i] += matrix[i, j].item() * vector[j]
    return result
