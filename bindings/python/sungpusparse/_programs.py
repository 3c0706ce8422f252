"""Chooses a traced model's method and kernel, and remembers the models that have been compiled."""

import functools
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from . import _native
from ._backends import HOST
from ._code import cuda, llvm, whole_cells
from ._code.elimination import plan_elimination
from ._code.listing import Listing
from ._compilers import Finder, load_for_cpu, load_for_gpu
from ._options import STAGES
from ._tracing.graph import Graph, Node, Operation, Source
from ._tracing.switches import has_moving_jump, switches_by_time
from ._tracing.system import System


@dataclass(frozen=True, eq=False)
class Program:
    """A compiled model, as _native.Integrator reads it."""

    indptr: Sequence[int]
    indices: Sequence[int]
    sensitivities: int
    constants: int
    functions: Mapping[str, tuple[int, ...]]  # the address, and then as in a Listing
    finder: Finder


@dataclass(frozen=True)
class Trace:
    """All that a model's code depends on. Two calls that have equal traces share their Model."""

    operations: tuple[Operation, ...]
    rates: tuple[Node, ...]
    events: tuple[Node, ...]
    parameters: int
    by_parameters: bool
    by_initial_state: bool
    graph: Graph = field(compare=False)


class Model:
    def __init__(self, trace: Trace) -> None:
        graph = trace.graph
        self._lock = threading.Lock()  # Writing code adds nodes to the graph.
        by_parameters = trace.parameters if trace.by_parameters else 0
        self.system = System(
            graph, trace.rates, trace.events, by_parameters, trace.by_initial_state
        )
        self.switches = switches_by_time(graph, trace.rates)
        self.event_unknowns = _indices_read(graph, trace.events, "y")
        self.parameters_read = _indices_read(graph, trace.rates + trace.events, "p")
        self._parameters = trace.parameters
        n = self.system.n
        self._has_cheap_factors = plan_elimination(n, self.system.places, 100 * n) is not None
        self._programs: dict[tuple[int, str | None], Program] = {}

        moving = Source.STATE | (Source.PARAMETERS if by_parameters else Source(0))
        if self.system.sensitivities and has_moving_jump(graph, trace.rates, moving):
            raise ValueError(
                "gradients cannot be taken, because f jumps at a time that depends on the state or "
                "on a parameter. Smooth the switch, as with np.tanh, or fix its time"
            )

    def best_method(self) -> str:
        """A Rosenbrock method factors in every step, and wins where that costs about as much as the
        stages. Events need BDF, whose error test also holds between the ends of a step.
        """
        return "rodas5p" if self._has_cheap_factors and not self.system.events else "bdf"

    def program(self, device: int, method: str, is_plain: bool) -> Program:
        """`is_plain` says that there are no events, mass matrix or non-negative unknowns."""
        key = device, method if is_plain and device != HOST else None
        if key not in self._programs:
            system = self.system
            listing = self.listing(device != HOST, key[1])
            source = listing.source
            find = load_for_cpu(source) if device == HOST else load_for_gpu(source, device)
            functions = {name: (find(name), *shape) for name, shape in listing.functions.items()}
            self._programs[key] = Program(
                system.indptr,
                system.indices,
                system.sensitivities,
                listing.constants,
                functions,
                find,
            )
        return self._programs[key]

    def listing(self, for_gpu: bool, method: str | None) -> Listing:
        """With a method, a GPU gets one kernel for the whole integration if the model suits one."""
        system, parameters = self.system, self._parameters
        with self._lock:
            if not for_gpu:
                return llvm.write_callbacks(system, parameters, _native.INDEX_BITS)
            whole = whole_cells.write_kernel(system, STAGES[method], parameters) if method else None
            return whole or cuda.write_callbacks(system, parameters, _native.INDEX_BITS)


def _indices_read(graph: Graph, outputs: Sequence[Node], name: str) -> set[int]:
    nodes = graph.needed_for(outputs)
    return {graph.operations[node][1] for node in nodes if graph.name(node) == name}


@functools.lru_cache(maxsize=32)
def model_of(trace: Trace) -> Model:
    return Model(trace)
