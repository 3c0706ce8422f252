"""Writes a model's callbacks for the CPU in LLVM's language, with a SIMD lane for each item."""

import struct
from collections.abc import Mapping, Sequence

from .._tracing.graph import LIBRARY_FUNCTIONS, ROUNDINGS, Graph, Node
from .._tracing.system import System
from .listing import Either, Listing, callbacks_of, slices

_LANES = 4  # divides SUNGPU_WORK_PADDING
_SLICE = 3000

_INSTRUCTIONS = {"add": "fadd", "sub": "fsub", "mul": "fmul", "div": "fdiv", "neg": "fneg"}
_PREDICATES = {"lt": "olt", "le": "ole", "eq": "oeq"}
_INTRINSICS = ("fabs", "sqrt", *ROUNDINGS)

_PARAMETERS = (
    "ptr %items, i64 %stride, ptr %cells, ptr %times, ptr %states, ptr %constants, ptr %tables, "
    "ptr %results"
)

_TABLE_FUNCTIONS = """
define internal double @load(ptr %tables, double %position) {
  %index = fptosi double %position to i64
  %address = getelementptr double, ptr %tables, i64 %index
  %value = load double, ptr %address
  ret double %value
}
define internal double @search(ptr %tables, double %x, double %first, double %count) {
entry:
  br label %halve
halve:
  %low = phi double [0.0, %entry], [%new_low, %halve]
  %high = phi double [%count, %entry], [%new_high, %halve]
  %sum = fadd double %low, %high
  %half = fmul double %sum, 0.5
  %middle = call double @llvm.floor.f64(double %half)
  %position = fadd double %first, %middle
  %point = call double @load(ptr %tables, double %position)
  %is_past = fcmp ole double %point, %x
  %next = fadd double %middle, 1.0
  %new_low = select i1 %is_past, double %next, double %low
  %new_high = select i1 %is_past, double %high, double %middle
  %is_open = fcmp olt double %new_low, %new_high
  br i1 %is_open, label %halve, label %found
found:
  ret double %new_low
}
declare double @llvm.floor.f64(double)
"""


def write_callbacks(system: System, parameters: int, index_bits: int) -> Listing:
    graph, callbacks = system.graph, callbacks_of(system)
    constants = system.constants_of(callbacks.values())
    parts = [_TABLE_FUNCTIONS, *_declarations(), _prepare(graph, list(constants), parameters)]
    for name, results in callbacks.items():
        calls = []
        for k, part in enumerate(slices(graph, results, constants, _SLICE)):
            parts.append(_slice(f"{name}.{k}", graph, part, constants, index_bits))
            calls.append(f"  call void @{name}.{k}({_PARAMETERS})")
        parts += [f"define void @{name}({_PARAMETERS}) {{", *calls, "  ret void", "}"]
    functions = dict.fromkeys([*callbacks, "prepare"], (0, 0, 0))
    return Listing("\n".join(parts), functions, len(constants))


def _declarations() -> list[str]:
    scalar = [
        f"declare double @{name}({', '.join(['double'] * getattr(function, 'nin', 1))})"
        for name, function in LIBRARY_FUNCTIONS.items()
    ]
    return scalar + [
        f"declare <{lanes} x double> @llvm.{name}.v{lanes}f64(<{lanes} x double>)"
        for name in _INTRINSICS
        for lanes in (1, _LANES)
    ]


def _prepare(graph: Graph, constants: Sequence[Node], parameters: int) -> str:
    body = _Body(graph, 1)
    given = body.element("%parameters", body.new(f"mul i64 %item, {parameters}"))
    row = body.element("%constants", body.new(f"mul i64 %item, {len(constants)}"))
    for node in graph.needed_for(constants):
        if graph.name(node) == "p":
            body.values[node] = body.load(body.element(given, graph.operations[node][1]))
        else:
            body.compute(node)
    for index, node in enumerate(constants):
        body.store(node, body.element(row, index))
    header = (
        "define void @prepare(i64 %first, i64 %end, ptr %parameters, ptr %tables, ptr %constants)"
    )
    return body.in_loop(header, "", "%first")


def _slice(
    name: str, graph: Graph, results: Mapping[int, Node], constants: Mapping[Node, int], bits: int
) -> str:
    body = _Body(graph, _LANES)
    rows = []
    for lane in range(_LANES):
        item = body.new(f"add i64 %item, {lane}")
        cell = body.new(f"load i{bits}, ptr " + body.element("%cells", item, f"i{bits}"))
        rows.append(body.element("%constants", cell, f"[{len(constants)} x double]", f"i{bits}"))

    def in_row(array: str, index: int) -> str:
        return body.element(body.element(array, "%item"), body.new(f"mul i64 %stride, {index}"))

    for index, result in results.items():
        for node in graph.needed_for([result], Either(constants, body.values)):
            if node in body.values:
                continue
            if node in constants:
                addresses = [body.element(row, constants[node]) for row in rows]
                body.values[node] = body.join(
                    [body.new(f"load double, ptr {a}") for a in addresses]
                )
            elif graph.name(node) in ("t", "y"):
                array = "%times" if graph.name(node) == "t" else "%states"
                body.values[node] = body.load(in_row(array, graph.operations[node][1]))
            else:
                body.compute(node)
        body.store(result, in_row("%results", index))
    start = "  %count = load i32, ptr %items\n  %end = sext i32 %count to i64"
    return body.in_loop(f"define internal void @{name}({_PARAMETERS}) noinline", start, "0")


class _Body:
    """The body of a loop over `%item`, in steps of as many items as it has lanes."""

    def __init__(self, graph: Graph, lanes: int) -> None:
        self.values: dict[Node, str] = {}
        self._graph = graph
        self._lanes = lanes
        self._type = f"<{lanes} x double>"
        self._lines: list[str] = []

    def new(self, instruction: str) -> str:
        self._lines.append(f"  %v{len(self._lines)} = {instruction}")
        return f"%v{len(self._lines) - 1}"

    def element(self, array: str, index: object, kind: str = "double", width: str = "i64") -> str:
        return self.new(f"getelementptr {kind}, ptr {array}, {width} {index}")

    def load(self, address: str) -> str:
        return self.new(f"load {self._type}, ptr {address}, align 8")

    def store(self, node: Node, address: str) -> None:
        self._lines.append(f"  store {self._type} {self.values[node]}, ptr {address}, align 8")

    def join(self, scalars: Sequence[str]) -> str:
        vector = "poison"
        for lane, scalar in enumerate(scalars):
            vector = self.new(f"insertelement {self._type} {vector}, double {scalar}, i32 {lane}")
        return vector

    def compute(self, node: Node) -> None:
        name = self._graph.name(node)
        inputs = [self.values[argument] for argument in self._graph.arguments(node)]
        is_constant = name == "const"
        self.values[node] = (
            self._literal(self._graph.value(node)) if is_constant else self._apply(name, inputs)
        )

    def in_loop(self, header: str, start: str, first: str) -> str:
        """Returns a function whose loop runs at least once, from `first` to `%end`."""
        return "\n".join(
            [
                f"{header} {{\nentry:\n{start}\n  br label %loop\nloop:",
                f"  %item = phi i64 [{first}, %entry], [%next, %loop]",
                *self._lines,
                f"  %next = add i64 %item, {self._lanes}",
                "  %goes_on = icmp slt i64 %next, %end",
                "  br i1 %goes_on, label %loop, label %done\ndone:\n  ret void\n}",
            ]
        )

    def _literal(self, value: float) -> str:
        return "<" + ", ".join([f"double 0x{struct.pack('>d', value).hex()}"] * self._lanes) + ">"

    def _compare(self, predicate: str, a: str, b: str) -> str:
        return self.new(f"fcmp {predicate} {self._type} {a}, {b}")

    def _select(self, mask: str, a: str, b: str) -> str:
        return self.new(f"select <{self._lanes} x i1> {mask}, {self._type} {a}, {self._type} {b}")

    def _apply(self, name: str, inputs: list[str]) -> str:
        kind, zero = self._type, self._literal(0)
        if name in _INSTRUCTIONS:
            return self.new(f"{_INSTRUCTIONS[name]} {kind} {', '.join(inputs)}")
        if name in _PREDICATES:
            return self._select(self._compare(_PREDICATES[name], *inputs), self._literal(1), zero)
        if name == "select":
            return self._select(self._compare("une", inputs[0], zero), *inputs[1:])
        if name in ("max", "min"):
            a, b = inputs
            chosen = self._select(self._compare("oge" if name == "max" else "ole", a, b), a, b)
            return self._select(self._compare("uno", a, a), a, chosen)
        if name in _INTRINSICS:
            return self.new(f"call {kind} @llvm.{name}.v{self._lanes}f64({kind} {inputs[0]})")

        results = []
        for lane in range(self._lanes):
            arguments = [] if name in LIBRARY_FUNCTIONS else ["ptr %tables"]
            for vector in inputs:
                arguments.append(
                    "double " + self.new(f"extractelement {kind} {vector}, i32 {lane}")
                )
            results.append(self.new(f"call double @{name}({', '.join(arguments)})"))
        return self.join(results)
