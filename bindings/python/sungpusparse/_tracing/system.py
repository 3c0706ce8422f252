"""The functions that the integrator needs of a traced model, as nodes of its graph."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import accumulate

from .derivatives import Tangent, tangents
from .graph import ONE, ZERO, Graph, Node, Source


class System:
    """M y' = f, with the sensitivities to its first `parameters` and perhaps to its initial state.

    The sensitivities are further unknowns after the system's own. That to a parameter is multiplied
    by the parameter's size, which gives it the units and the tolerances of y; see _gradients.py.
    """

    def __init__(
        self,
        graph: Graph,
        rates: Sequence[Node],
        events: Sequence[Node],
        parameters: int,
        by_initial_state: bool,
    ) -> None:
        self.graph = graph
        self.rates = list(rates)
        self.events = list(events)
        self.n = len(rates)
        self.sensitivities = parameters + (self.n if by_initial_state else 0)
        self.is_autonomous = not any(graph.sources[rate] & Source.TIME for rate in rates)
        self._parameters = parameters

        rows = tangents(graph, rates, {graph.input("y", j): {j: ONE} for j in range(self.n)})
        self.indptr = [0, *accumulate(map(len, rows))]
        self.indices = [j for row in rows for j in row]
        self.places = [(i, j) for i, row in enumerate(rows) for j in row]
        self.jacobian = [entry for row in rows for entry in row.values()]

    @property
    def parts(self) -> int:
        return 1 + self.sensitivities

    @cached_property
    def all_rates(self) -> list[Node]:
        """The rates of the system and of its sensitivities."""
        return self.rates + self._along(self.rates, self._unknown_seeds() | self._parameter_seeds())

    def by_parameters(self) -> list[Node]:
        return self._along(self.rates, self._parameter_seeds())

    def jacobian_derivatives(self) -> list[Node]:
        return self._along(self.jacobian, self._unknown_seeds() | self._parameter_seeds())

    def coupling(self) -> list[Node]:
        """The change of the sensitivities' rates if the unknowns move by `scale` times k."""
        graph = self.graph
        seeds = {
            graph.input("y", j): {0: graph.apply("mul", graph.input("scale"), graph.input("k", j))}
            for j in range(self.n)
        }
        return [
            tangent.get(0, ZERO) for tangent in tangents(graph, self.all_rates[self.n :], seeds)
        ]

    def constants_of(self, functions: Iterable[Sequence[Node]]) -> dict[Node, int]:
        """Numbers the terms of these functions that need computing only once for each cell."""
        graph = self.graph
        fixed = {node for node in range(len(graph.operations)) if not graph.varies(node)}
        needed = graph.needed_for((node for function in functions for node in function), fixed)
        constants = [node for node in needed if node in fixed and not graph.is_constant(node)]
        return {node: index for index, node in enumerate(constants)}

    def _along(self, outputs: Sequence[Node], seeds: dict[Node, Tangent]) -> list[Node]:
        """Returns the derivatives of all outputs, for one sensitivity after another."""
        found = tangents(self.graph, outputs, seeds) if self.sensitivities else []
        return [tangent.get(q, ZERO) for q in range(self.sensitivities) for tangent in found]

    def _unknown_seeds(self) -> dict[Node, Tangent]:
        graph, directions = self.graph, range(self.sensitivities)
        return {
            graph.input("y", j): {q: graph.input("y", (1 + q) * self.n + j) for q in directions}
            for j in range(self.n)
        }

    def _parameter_seeds(self) -> dict[Node, Tangent]:
        graph = self.graph
        inputs = [graph.input("p", q) for q in range(self._parameters)]
        return {
            p: {q: graph.apply("select", p, graph.apply("fabs", p), ONE)}
            for q, p in enumerate(inputs)
        }
