"""Writes a model's functions in CUDA C++ for one thread, and the kernels of its callbacks."""

import math
from collections.abc import Callable, Mapping, Sequence

from .._tracing.graph import Graph, Node
from .._tracing.system import System
from .listing import Either, Listing, callbacks_of, slices

_THREADS = 64  # of a thread block

# The slices of an item run side by side, which shortens a round.
_SLICE = 200

_EXPRESSIONS = {
    "add": "{0} + {1}",
    "sub": "{0} - {1}",
    "mul": "{0} * {1}",
    "div": "{0} / {1}",
    "neg": "-{0}",
    "lt": "{0} < {1}",
    "le": "{0} <= {1}",
    "eq": "{0} == {1}",
    "select": "{0} != 0 ? {1} : {2}",
    "max": "{0} >= {1} || isnan({0}) ? {0} : {1}",
    "min": "{0} <= {1} || isnan({0}) ? {0} : {1}",
    "search": "search(tables, {0}, {1}, {2})",
    "load": "tables[static_cast<long long>({0})]",
}


def literal(value: float) -> str:
    if math.isfinite(value):
        return value.hex()
    return "kNotANumber" if math.isnan(value) else "kInfinity" if value > 0 else "-kInfinity"


def expression(name: str, inputs: Sequence[str]) -> str:
    """Returns an operation of the graph. The others are functions of CUDA's library."""
    return (
        _EXPRESSIONS[name].format(*inputs)
        if name in _EXPRESSIONS
        else f"{name}({', '.join(inputs)})"
    )


def statements(
    graph: Graph,
    results: Mapping[int, Node],
    constants: Mapping[Node, int],
    store: str,
    read: Callable[[str, int], str] = "{0}[{1}]".format,
) -> str:
    """Returns code that computes the numbered results. It finds the cell's constants in `c`."""
    lines: list[str] = []
    values: dict[Node, str] = {}
    for index, result in results.items():
        for node in graph.needed_for([result], Either(constants, values)):
            name, *operands = graph.operations[node]
            if node in values:
                continue
            if name == "const":
                values[node] = literal(graph.value(node))
                continue
            if node in constants:
                value = f"c[{constants[node]}]"
            elif graph.arguments(node):
                value = expression(name, [values[argument] for argument in operands])
            else:
                value = name if name in ("t", "scale") else read(name, operands[0])
            values[node] = f"v{len(lines)}"
            lines.append(f"const double {values[node]} = {value};")
        lines.append(store.format(index, values[result]))
    return "\n".join(lines)


def write_callbacks(system: System, parameters: int, index_bits: int) -> Listing:
    """Returns a kernel for each callback of the integrator's C interface."""
    graph, callbacks = system.graph, callbacks_of(system)
    constants = system.constants_of(callbacks.values())
    parts = [
        f"using Index = {'int' if index_bits == 32 else 'long long'};",
        f"constexpr int kParameters = {parameters}, kConstants = {len(constants)};",
        '#include "callbacks.cuh"',
    ]
    functions = {}
    for name, results in {"prepare": list(constants), **callbacks}.items():
        known = {} if name == "prepare" else constants
        cases = []
        for k, part in enumerate(slices(graph, results, known, _SLICE)):
            code = statements(
                graph, part, known, "out[{0} * stride] = {1};", "{0}[{1} * stride]".format
            )
            parts.append(f"SUNGPU_DEFINE_SLICE({name}_{k}) {{\n{code}\n}}")
            cases.append(f"case {k}: return {name}_{k}(inputs...);")
        kind = "PREPARE" if name == "prepare" else "CALLBACK"
        parts += [
            f"template <class... Inputs> void slice_of_{name}(Inputs... inputs) {{",
            "switch (blockIdx.y) {",
            *cases,
            "}\n}",
            f"SUNGPU_DEFINE_{kind}({name}, slice_of_{name})",
        ]
        functions[name] = (_THREADS, _THREADS, len(cases))
    return Listing("\n".join(parts), functions, len(constants))
