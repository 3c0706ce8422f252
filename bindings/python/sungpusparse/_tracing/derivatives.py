"""Exact derivatives of a graph's nodes, by the forward mode in many directions at once."""

import math
from collections.abc import Callable, Mapping, Sequence

from .functions import select
from .graph import COMPARISONS, ROUNDINGS, ZERO, Graph, Node
from .symbols import Symbol

# The derivative in each numbered direction in which it is not zero.
Tangent = Mapping[int, Node]

_STEPWISE = (*COMPARISONS, *ROUNDINGS, "search", "load")


def _off_zero(x: Symbol, slope: Symbol) -> Symbol:
    """A root's slope is infinite at zero, where an unknown often starts. It is taken as 0 there.

    The error test then finds a step that leaves that point. A parameter never leaves it, so its
    derivative stays infinite.
    """
    return select(x == 0, 0, slope) if x.graph.varies(x.node) else slope


def _power_slopes(f: Symbol, x: Symbol, a: Symbol) -> list[Symbol]:
    slope = a * x ** (a - 1)
    return [select(a < 1, _off_zero(x, slope), slope), select(x == 0, 0, f * x.call("log"))]


# The partial derivatives of each smooth operation, given its result and its arguments.
_SLOPES: dict[str, Callable[..., Sequence[Symbol]]] = {
    "mul": lambda f, a, b: [b, a],
    "div": lambda f, a, b: [1 / b, -(f * (1 / b))],
    "pow": _power_slopes,
    "fabs": lambda f, x: [select(x < 0, -1, 1)],
    "sqrt": lambda f, x: [_off_zero(x, 0.5 / f)],
    "cbrt": lambda f, x: [_off_zero(x, 1 / (3 * f * f))],
    "hypot": lambda f, a, b: [_off_zero(f, a / f), _off_zero(f, b / f)],
    "exp": lambda f, x: [f],
    "expm1": lambda f, x: [x.call("exp")],
    "log": lambda f, x: [1 / x],
    "log1p": lambda f, x: [1 / (1 + x)],
    "log2": lambda f, x: [1 / math.log(2) / x],
    "log10": lambda f, x: [1 / math.log(10) / x],
    "sin": lambda f, x: [x.call("cos")],
    "cos": lambda f, x: [-x.call("sin")],
    "tan": lambda f, x: [1 + f * f],
    "asin": lambda f, x: [(1 - x * x) ** -0.5],
    "acos": lambda f, x: [-((1 - x * x) ** -0.5)],
    "atan": lambda f, x: [1 / (1 + x * x)],
    "atan2": lambda f, a, b: [b / (a * a + b * b), -a / (a * a + b * b)],
    "sinh": lambda f, x: [x.call("cosh")],
    "cosh": lambda f, x: [x.call("sinh")],
    "tanh": lambda f, x: [1 - f * f],
    "asinh": lambda f, x: [(x * x + 1) ** -0.5],
    "acosh": lambda f, x: [(x * x - 1) ** -0.5],
    "atanh": lambda f, x: [1 / (1 - x * x)],
    "erf": lambda f, x: [2 / math.sqrt(math.pi) * (-(x * x)).call("exp")],
    "erfc": lambda f, x: [-2 / math.sqrt(math.pi) * (-(x * x)).call("exp")],
}


def tangents(graph: Graph, outputs: Sequence[Node], seeds: Mapping[Node, Tangent]) -> list[Tangent]:
    """Returns the outputs' derivatives, given those of some inputs. The others are held fixed."""
    known = dict(seeds)
    for node in graph.needed_for(outputs):
        inner = [known.get(argument, {}) for argument in graph.arguments(node)]
        if not any(inner) or graph.name(node) in _STEPWISE:
            continue
        rule = _chain_rule(graph, node)
        derivatives = {
            direction: rule(*[tangent.get(direction, ZERO) for tangent in inner])
            for direction in sorted(set().union(*inner))
        }
        known[node] = {direction: d for direction, d in derivatives.items() if d != ZERO}
    return [known.get(output, {}) for output in outputs]


def _chain_rule(graph: Graph, node: Node) -> Callable[..., Node]:
    """Returns the function that gives a node's derivative from those of its arguments.

    A choice selects between derivatives, and never multiplies one by zero. So a NaN in the branch
    that is not taken does not reach the result.
    """
    name, arguments = graph.name(node), graph.arguments(node)
    if name in ("add", "sub", "neg"):
        return lambda *inner: graph.apply(name, *inner)
    if name == "select":
        return lambda _, a, b: graph.apply("select", arguments[0], a, b)
    if name in ("max", "min"):
        takes_first = graph.apply("le", *(arguments if name == "min" else reversed(arguments)))
        return lambda a, b: graph.apply("select", takes_first, a, b)

    slopes = _SLOPES[name](*(Symbol(graph, each) for each in (node, *arguments)))

    def rule(*inner: Node) -> Node:
        total = ZERO
        for slope, derivative in zip(slopes, inner, strict=True):
            total = graph.apply("add", total, graph.apply("mul", slope.node, derivative))
        return total

    return rule
