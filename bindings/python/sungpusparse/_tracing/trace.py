"""Calls a model's function once with symbols, and records its results in a graph."""

import inspect
import linecache
import traceback
from collections.abc import Callable
from types import FunctionType
from typing import Any

import numpy as np

from . import functions  # noqa: F401
from .constructors import call_with_stand_ins, is_library
from .graph import Graph, Node
from .symbols import Symbol, SymbolArray, TraceError, as_objects, node_of


def trace(
    graph: Graph, name: str, function: Callable[..., Any], unknowns: int, parameters: int | None
) -> tuple[Node, ...]:
    """Returns the results of function(t, y, p), which is the caller's argument `name`.

    `parameters` is None if the caller has given none. A function may then leave out p.
    """
    if not callable(function):
        raise TypeError(f"{name} must be a function, not a {type(function).__name__}")
    arguments: list[object] = [Symbol(graph, graph.input("t")), _inputs(graph, "y", unknowns)]
    if _takes_parameters(function, parameters is not None):
        arguments.append(_inputs(graph, "p", parameters or 0))
    elif parameters is not None and name == "f":
        raise TypeError("params is given, but f does not take the three arguments (t, y, p)")

    try:
        with np.errstate(all="ignore"):  # A branch that is never taken may well be NaN.
            results = call_with_stand_ins(function, *arguments)
    except Exception as error:
        # NumPy turns the failure to store a symbol into an error of its own.
        cause = error.__cause__ if isinstance(error.__cause__, TraceError) else error
        if isinstance(cause, TraceError):
            raise TraceError(f"{name} cannot be traced{_place(error)}: {cause}.") from error
        error.add_note(
            f"{name} was called with symbols for t, for the {unknowns} unknowns of y0 and for the "
            f"{parameters or 0} parameters of params."
        )
        raise

    try:
        flat = results if isinstance(results, list | tuple) else as_objects(results).flat
        return tuple([node_of(graph, result) for result in flat])
    except TraceError as error:
        raise TraceError(f"{name} must set and return all of its results: {error}.") from None


def _inputs(graph: Graph, name: str, count: int) -> SymbolArray:
    symbols = (Symbol(graph, graph.input(name, index)) for index in range(count))
    return np.fromiter(symbols, object, count).view(SymbolArray)


def _takes_parameters(function: Callable[..., Any], are_given: bool) -> bool:
    if isinstance(function, FunctionType) and function.__code__.co_argcount == 3 and are_given:
        return True
    try:
        inspect.signature(function).bind(*range(3 if are_given else 2))
    except TypeError:
        return not are_given
    return are_given


def _place(error: Exception) -> str:
    """Names the last line of the user's own code that ran."""
    frames = traceback.walk_tb(error.__traceback__)
    own = [(frame, line) for frame, line in frames if not is_library(frame.f_globals)]
    if not own:
        return ""
    frame, line = own[-1]
    text = linecache.getline(frame.f_code.co_filename, line).strip()
    return f" at line {line} of {frame.f_code.co_filename}" + (f", `{text}`" if text else "")
