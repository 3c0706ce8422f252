"""What the writers of code share."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass

from .._tracing.graph import Graph, Node
from .._tracing.system import System


@dataclass(frozen=True)
class Listing:
    """A model's source, and what the module _native must know to call it."""

    source: str
    # For each function: the threads and the items of a thread block, and the number of slices.
    functions: Mapping[str, tuple[int, int, int]]
    constants: int = 0  # how many values `prepare` stores for each cell


def callbacks_of(system: System) -> dict[str, list[Node]]:
    """Returns the results of each callback of the C interface that the system needs."""
    callbacks = {"rates": system.rates, "jacobian": system.jacobian}
    if system.events:
        callbacks["events"] = system.events
    if system.sensitivities:
        callbacks["by_parameters"] = system.by_parameters()
        callbacks["couplings"] = system.jacobian_derivatives()
    return callbacks


def slices(
    graph: Graph, results: Sequence[Node], known: Container[Node], size: int
) -> list[dict[int, Node]]:
    """Cuts a function's numbered results into at least one slice, of about `size` operations each.

    A compiler's time grows faster than the length of a function. A term that several slices need is
    computed in each, so a slice is also several times as long as its first result.
    """
    found: list[dict[int, Node]] = [{}]
    computed: set[Node] = set()
    most = size
    for index, result in enumerate(results):
        if len(computed) + len(found[-1]) > most:
            found.append({})
            computed = set()
        computed.update(graph.needed_for([result], Either(known, computed)))
        if not found[-1]:
            most = max(size, 4 * len(computed))
        found[-1][index] = result
    return found


@dataclass(frozen=True)
class Either:
    """The union of two sets of nodes, which follows their changes."""

    first: Container[Node]
    second: Container[Node]

    def __contains__(self, node: object) -> bool:
        return node in self.first or node in self.second
