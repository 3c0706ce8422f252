"""Turns SymPy's expressions into a model's function, without ever running them as text."""

import functools
import operator
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from ._tracing.graph import LIBRARY_FUNCTIONS
from ._tracing.symbols import Symbol


def _folded(function: Callable[[Any, Any], Any]) -> Callable[..., Any]:
    return lambda *values: functools.reduce(function, values)


def _library_function(name: str) -> Callable[..., Any]:
    return lambda x: x.call(name) if isinstance(x, Symbol) else LIBRARY_FUNCTIONS[name](x)[()]


# By the name of SymPy's class.
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    **LIBRARY_FUNCTIONS,
    **{name: _library_function(name) for name in ("erf", "erfc")},
    "Add": _folded(operator.add),
    "Mul": _folded(operator.mul),
    "Pow": operator.pow,
    "Mod": operator.mod,
    "Abs": abs,
    "sign": np.sign,
    "ceiling": np.ceil,
    "Heaviside": np.heaviside,
    "Max": _folded(np.maximum),
    "Min": _folded(np.minimum),
    "StrictLessThan": operator.lt,
    "LessThan": operator.le,
    "StrictGreaterThan": operator.gt,
    "GreaterThan": operator.ge,
    "Equality": operator.eq,
    "Unequality": operator.ne,
    "And": _folded(np.logical_and),
    "Or": _folded(np.logical_or),
    "Not": np.logical_not,
    "ITE": np.where,
    "ExprCondPair": lambda value, condition: (condition, value),
    "Piecewise": lambda *pairs: np.select([c for c, _ in pairs], [v for _, v in pairs], np.nan),
}


def from_sympy(
    expressions: Iterable[Any], states: Iterable[Any], params: Iterable[Any] = (), time: Any = None
) -> Callable[..., list[Any]]:
    """Returns the function f(t, y, p) of a model that is given in SymPy, for `solve`.

    Args:
        expressions: The derivative of each state, as a list or a column. Or events' functions.
        states: The symbols of the unknowns in the order of y. One may also be a function such as
            `A(t)`.
        params: The symbols of the parameters in the order of p.
        time: The symbol of the time, if the expressions have one.
    """
    import sympy

    states, params = list(states), list(params)
    inputs = [time, *states, *params]
    places = {symbol: k for k, symbol in enumerate(inputs)}
    if len(places) < len(inputs):
        raise ValueError("a symbol occurs twice among states, params and time")
    steps: list[tuple[Callable[..., Any], list[int]]] = []

    def place_of(term: Any) -> int:
        """Returns where a term's value will be: after the inputs, in the order of the steps."""
        if term in places:
            return places[term]
        name = type(term).__name__
        if term.is_number and term.is_extended_real or term in (sympy.true, sympy.false):
            value = np.float64(term if term.is_number else bool(term))
            steps.append((lambda: value, []))
        elif name in _FUNCTIONS and not isinstance(term, sympy.core.function.AppliedUndef):
            steps.append((_FUNCTIONS[name], [place_of(argument) for argument in term.args]))
        else:
            raise ValueError(
                f"expressions has {term}, which is neither among states, params and time, nor a "
                "function that can be compiled"
            )
        places[term] = len(inputs) + len(steps) - 1
        return places[term]

    results = []
    for expression in expressions:
        if not isinstance(expression, sympy.Basic | int | float):
            raise TypeError(
                f"expressions must be SymPy's, but one is a {type(expression).__name__}"
            )
        results.append(place_of(sympy.sympify(expression, strict=True)))

    def f(t: Any, y: Any, p: Any = ()) -> list[Any]:
        if (len(y), len(p)) != (len(states), len(params)):
            raise ValueError(
                f"the expressions have {len(states)} states and {len(params)} parameters, but y0 "
                f"has {len(y)} and params has {len(p)}"
            )
        values = [t, *y, *p]
        for function, arguments in steps:
            values.append(function(*(values[k] for k in arguments)))
        return [values[k] for k in results]

    return f
