"""A model as a graph of operations on doubles.

A node is a number, and its arguments are earlier nodes. Equal operations are one node. The graph
keeps the order of the user's arithmetic, which a computer algebra system would rearrange, and it is
quick enough to be built anew in every call. A truth value is the double 0 or 1.
"""

import math
from collections.abc import Callable, Container, Iterable, Mapping
from enum import IntFlag
from typing import Any

import numpy as np
from numpy.typing import NDArray

Node = int
Operation = tuple[Any, ...]  # a name, and then its arguments or the index of an input


class Source(IntFlag):
    """What a node's value depends on."""

    TIME = 1
    STATE = 2
    PARAMETERS = 4
    TABLES = 8
    STEP = 16


# "k" is a stage's solution, and "scale" is the factor on the Jacobian in the step's matrix.
_INPUTS = {
    "t": Source.TIME.value,
    "y": Source.STATE.value,
    "p": Source.PARAMETERS.value,
    "k": Source.STEP.value,
    "scale": Source.STEP.value,
}
_VARYING = (Source.TIME | Source.STATE | Source.STEP).value

COMPARISONS = ("lt", "le", "eq")
ROUNDINGS = ("floor", "ceil", "trunc")

# The operations that are the C library's functions of the same name.
LIBRARY_FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{
        name: getattr(np, name)
        for name in "fabs sqrt cbrt exp expm1 log log1p log2 log10 hypot".split()  # noqa: SIM905
    },
    **{name: getattr(np, name) for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")},
    **{f"a{name}": getattr(np, f"arc{name}") for name in ("sin", "cos", "tan", "tan2")},
    **{f"a{name}": getattr(np, f"arc{name}") for name in ("sinh", "cosh", "tanh")},
    **{name: getattr(np, name) for name in ROUNDINGS},
    "pow": np.power,
    "erf": np.vectorize(math.erf),
    "erfc": np.vectorize(math.erfc),
}

# Two more operations read the graph's tables. ("search", x, first, count) is how many of the
# `count` values from `first` on are at most x, and ("load", position) is one value.
_VALUES: dict[str, Callable[..., Any]] = {
    **LIBRARY_FUNCTIONS,
    "add": np.add,
    "sub": np.subtract,
    "mul": np.multiply,
    "div": np.divide,
    "neg": np.negative,
    "max": np.maximum,
    "min": np.minimum,
    "lt": lambda a, b: 1.0 * np.less(a, b),
    "le": lambda a, b: 1.0 * np.less_equal(a, b),
    "eq": lambda a, b: 1.0 * np.equal(a, b),
    "select": np.where,
}

ZERO, ONE = 0, 1


class Graph:
    def __init__(self) -> None:
        self.operations: list[Operation] = [("const", 0.0), ("const", 1.0)]
        self.sources = [0, 0]  # the bits of Source for each node
        self.tables: NDArray[np.float64] = np.empty(0)
        self._nodes: dict[Operation, Node] = {("const", 0.0): ZERO, ("const", 1.0): ONE}

    def constant(self, value: float) -> Node:
        # NaN equals nothing, but a tuple's lookup takes the same object for equal.
        return self._node_of(("const", value if value == value else math.nan), 0)

    def input(self, name: str, index: int = 0) -> Node:
        return self._node_of((name, index), _INPUTS[name])

    def apply(self, name: str, *arguments: Node) -> Node:
        operation = (name, *arguments)
        node = self._nodes.get(operation)
        if node is not None:
            return node
        sources = 0 if name in _VALUES else Source.TABLES.value
        for argument in arguments:
            sources |= self.sources[argument]
        if sources == 0:
            with np.errstate(all="ignore"):
                return self.constant(float(_VALUES[name](*map(self.value, arguments))))
        node = self._simplified(name, *arguments)
        return node if node is not None else self._node_of(operation, sources)

    def add_table(self, values: NDArray[np.float64]) -> int:
        """Appends values that the code reads when it runs, and returns the first one's position."""
        self.tables = np.concatenate([self.tables, values])
        return self.tables.size - values.size

    def name(self, node: Node) -> str:
        name: str = self.operations[node][0]
        return name

    def arguments(self, node: Node) -> tuple[Node, ...]:
        operation = self.operations[node]
        return () if operation[0] == "const" or operation[0] in _INPUTS else operation[1:]

    def is_constant(self, node: Node) -> bool:
        return self.sources[node] == 0

    def value(self, constant: Node) -> float:
        value: float = self.operations[constant][1]
        return value

    def varies(self, node: Node) -> bool:
        """Whether the node's value changes while a cell is integrated."""
        return self.sources[node] & _VARYING != 0

    def needed_for(self, outputs: Iterable[Node], known: Container[Node] = ()) -> list[Node]:
        """Returns the nodes that the outputs are made of, each after its arguments.

        The order follows from the shape of the expressions alone. A node that is `known` is listed,
        but its arguments are not looked at.
        """
        order: list[Node] = []
        seen: set[Node] = set()
        stack = [(node, False) for node in outputs][::-1]
        while stack:
            node, is_ready = stack.pop()
            if is_ready:
                order.append(node)
            elif node not in seen:
                seen.add(node)
                stack.append((node, True))
                if node not in known:
                    stack.extend((argument, False) for argument in reversed(self.arguments(node)))
        return order

    def evaluate(self, outputs: Iterable[Node], given: Mapping[Node, Any]) -> dict[Node, Any]:
        """Returns the values of the outputs and of all that they need, as numbers or arrays."""
        values = dict(given)
        with np.errstate(all="ignore"):
            for node in self.needed_for(outputs, given):
                if node not in given:
                    values[node] = self._value_of(node, [values[a] for a in self.arguments(node)])
        return values

    def _value_of(self, node: Node, arguments: list[Any]) -> Any:
        match self.name(node):
            case "const":
                return self.value(node)
            case "load":
                return self.tables[np.asarray(arguments[0], int)]
            case "search":
                x, first, count = arguments
                return 1.0 * np.searchsorted(self.tables[int(first) :][: int(count)], x, "right")
            case name:
                return _VALUES[name](*arguments)

    def _node_of(self, operation: Operation, sources: int) -> Node:
        node = self._nodes.setdefault(operation, len(self.operations))
        if node == len(self.operations):
            self.operations.append(operation)
            self.sources.append(sources)
        return node

    def _simplified(self, name: str, a: Node, b: Node = -1, c: Node = -1) -> Node | None:
        """A product with zero is zero, which keeps the pattern of a dense `A @ y` sparse."""
        if name == "mul":
            return ZERO if ZERO in (a, b) else b if a == ONE else a if b == ONE else None
        if name == "add":
            return b if a == ZERO else a if b == ZERO else None
        if name == "sub":
            return a if b == ZERO else self.apply("neg", b) if a == ZERO else None
        if name == "neg":
            return self.arguments(a)[0] if self.name(a) == "neg" else None
        if name == "div" and self.varies(a) and not self.varies(b):
            return self.apply("mul", a, self.apply("div", ONE, b))
        if name == "div":
            return a if a == ZERO or b == ONE else None
        if name == "select" and self.is_constant(a):
            return c if a == ZERO else b
        if name == "select":
            is_copy = (b, c) == (ONE, ZERO) and self.name(a) in COMPARISONS
            return b if b == c else a if is_copy else None
        return None
