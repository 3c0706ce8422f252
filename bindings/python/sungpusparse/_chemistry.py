"""Advances the chemistry of many cells, from a mechanism's file."""

import errno
import os
import threading
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import numpy as np

from . import _native, _options
from ._arrays import Array, Space, choose_space, count_cells
from ._backends import HOST, Backend
from ._options import METHODS, Method, Progress

_DATA = Path(__file__).parent / "data"
_REACTORS = {"constant-volume": 0, "constant-pressure": 1}


@dataclass(frozen=True)
class _Outcome:
    t_reached: Array
    status: Array
    evaluations: Array


@dataclass(frozen=True)
class GasState(_Outcome):
    """What `Mechanism.advance` returns.

    Attributes:
        T: The temperatures in K.
        P: The pressures in Pa.
        Y: The mass fractions, in the shape (cells, species).
        t_reached: How far each cell was advanced.
        status: 0, or negative if the cell has failed. `status_text` puts it in words.
        evaluations: How often each cell has evaluated its rates.
    """

    T: Array
    P: Array
    Y: Array


@dataclass(frozen=True)
class NetworkState(_Outcome):
    """What `Network.advance` returns: the concentrations `c`, and the rest as in a GasState."""

    c: Array


class _Chemistry:
    """A mechanism, which is loaded for each device when it first works there."""

    def __init__(self, path: str | os.PathLike[str], phase: str | None, is_network: bool) -> None:
        self._path, self._phase = _find(path), phase
        self._lock = threading.Lock()
        self._loaded = {HOST: _native.Chemistry(os.fsencode(self._path), phase, HOST)}
        self._configured: dict[int, object] = {}
        own = self._loaded[HOST]
        if own.is_network() != is_network:
            right = "KPP's: use Network" if own.is_network() else "Cantera's: use Mechanism"
            raise ValueError(f"the name of {self._path} says that its format is {right}")
        self._names = own.species()
        self.species: list[str] = self._names[: len(self._names) - own.fixed_count()]
        self.reactions: list[str] = own.equations()

    def _advance(
        self,
        space: Space,
        device: int,
        given_cells: int | None,
        reactor: int,
        state: list[Array],
        dt: Array,
        settings: tuple[int, float, tuple[float, ...], int],
        progress: Progress,
    ) -> list[Array]:
        """Returns t_reached, the statuses and the evaluations, and then the state."""
        cells = state[0].shape[0]
        outcome = [space.empty((cells,)), *(space.empty((cells,), "int32") for _ in range(2))]
        own_dt = space.spread(dt, (cells,)) if dt.ndim else None
        with self._lock, _options.reporter(progress, cells) as report:
            chemistry = self._on(device)
            chemistry.set_stream(*space.stream())
            if self._configured.pop(device, None) != settings:
                chemistry.configure(*settings)
            self._configured[device] = settings
            arrays = [
                0 if array is None else space.address(array) for array in (*state, own_dt, *outcome)
            ]
            common_dt = 0.0 if dt.ndim else float(dt)
            chemistry.advance(
                reactor, cells, arrays[:3], common_dt, arrays[3:], space.on_host, report
            )
        results = [array for array in (*outcome, *state) if array is not None]
        return [array[0, ...] if given_cells is None else array for array in results]

    def _on(self, device: int) -> _native.Chemistry:
        if device not in self._loaded:
            chemistry = _native.Chemistry(os.fsencode(self._path), self._phase, device)
            if (chemistry.species(), chemistry.equations()) != (self._names, self.reactions):
                raise RuntimeError(f"{self._path} has been changed since it was loaded")
            self._loaded[device] = chemistry
        return self._loaded[device]

    def _settings(
        self, method: str, rtol: float, atol: Array, max_steps: int
    ) -> tuple[int, float, tuple[float, ...], int]:
        relative, absolute = _options.tolerances(
            rtol, 0 if atol is None else atol, len(self.species)
        )
        if atol is not None and min(absolute) == 0:
            raise ValueError("atol must be positive")
        absolute = (0.0,) if atol is None else absolute
        return METHODS[method], relative, absolute, _options.count("max_steps", max_steps)


class Mechanism(_Chemistry):
    """An ideal gas and its reactions, from a file in Cantera's YAML format.

    Args:
        path: The file. It is also sought on Cantera's data path, and among the package's own,
            which are gri30.yaml and h2o2.yaml.
        phase: The name of the phase, by default the file's first.

    Attributes:
        species: The names, in the order of the mass fractions.
        molar_masses: Those of the species, in kg/kmol.
        reactions: The equations.
    """

    def __init__(self, path: str | os.PathLike[str], phase: str | None = None) -> None:
        super().__init__(path, phase, is_network=False)
        self.molar_masses = np.array(self._loaded[HOST].molar_masses())

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._path, self._phase)

    def advance(
        self,
        T: Array,
        P: Array,
        Y: Array,
        dt: Array,
        *,
        reactor: Literal["constant-pressure", "constant-volume"] = "constant-pressure",
        rtol: float = 1e-6,
        atol: Array = None,
        method: Method = "auto",
        max_steps: int = 500_000,
        progress: Progress = False,
        backend: Backend = "auto",
    ) -> GasState:
        """Advances each cell as an adiabatic reactor. A cell that fails shows in `status`.

        Args:
            T: The temperatures in K: one for each cell, or one for all.
            P: The pressures in Pa, likewise.
            Y: The mass fractions, in the shape (cells, species), or (species,) for all cells.
            dt: The time step in s, or one for each cell.
            reactor: What is held fixed.
            rtol: The relative tolerance.
            atol: The absolute tolerance of the mass fractions, or one for each species. By default
                it is chosen for each cell.
            method: As for `solve`. "auto" is BDF.
            max_steps: The most steps of a cell.
            progress: As for `solve`.
            backend: "cuda", "cpu", or "auto" for the GPU if there is one.
        """
        kind = _options.one_of("reactor", reactor, _REACTORS)
        settings = self._settings(_options.method_of(method, "bdf"), rtol, atol, max_steps)
        space, device = choose_space(backend, Y=Y, T=T, P=P, dt=dt)
        T, P, dt = space.take("T", T), space.take("P", P), space.take("dt", dt)
        Y = _with_width(space, "Y", Y, len(self.species), "species")
        given = count_cells(("Y", Y, 1), ("T", T, 0), ("P", P, 0), ("dt", dt, 0))
        cells = 1 if given is None else given
        state = [space.copy(T, (cells,)), space.copy(P, (cells,))]
        state.append(space.copy(Y, (cells, len(self.species))))
        results = self._advance(space, device, given, kind, state, dt, settings, progress)
        return GasState(*map(space.give, results))


class Network(_Chemistry):
    """A network of mass-action reactions, from KPP's files.

    Args:
        path: A file whose name ends in .kpp, .def, .spc or .eqn.

    Attributes:
        species: The names of the variable species, in the order of the concentrations.
        fixed_species: The names of the fixed ones.
        reactions: The equations, in the order of the file and of the rate constants.
        labels: The reactions' labels, which are empty where there is none.
    """

    def __init__(self, path: str | os.PathLike[str]) -> None:
        super().__init__(path, None, is_network=True)
        self.fixed_species: list[str] = self._names[len(self.species) :]
        self.labels: list[str] = self._loaded[HOST].labels()

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._path,)

    def advance(
        self,
        c: Array,
        k: Array,
        dt: Array,
        *,
        fixed: Array = None,
        rtol: float = 1e-6,
        atol: Array = None,
        method: Method = "auto",
        max_steps: int = 500_000,
        progress: Progress = False,
        backend: Backend = "auto",
    ) -> NetworkState:
        """Advances each cell, in any consistent units. A cell that fails shows in `status`.

        Args:
            c: The concentrations, in the shape (cells, species), or (species,) for all cells.
            k: The rate constants, likewise with one for each reaction.
            dt: The time step, or one for each cell.
            fixed: The concentrations of the fixed species, if there are any.
            rtol: The relative tolerance.
            atol: The absolute tolerance, or one for each species. By default it is chosen for each
                cell.
            method: As for `solve`. "auto" is RODAS3.
            max_steps: The most steps of a cell.
            progress: As for `solve`.
            backend: "cuda", "cpu", or "auto" for the GPU if there is one.
        """
        settings = self._settings(_options.method_of(method, "rodas3"), rtol, atol, max_steps)
        space, device = choose_space(backend, c=c, k=k, fixed=fixed, dt=dt)
        widths = len(self.species), len(self.reactions), len(self.fixed_species)
        c = _with_width(space, "c", c, widths[0], "species")
        k = _with_width(space, "k", k, widths[1], "reactions")
        fixed = _with_width(
            space, "fixed", () if fixed is None else fixed, widths[2], "fixed species"
        )
        dt = space.take("dt", dt)
        given = count_cells(("c", c, 1), ("k", k, 1), ("fixed", fixed, 1), ("dt", dt, 0))
        cells = 1 if given is None else given
        state = [space.copy(c, (cells, widths[0])), space.spread(k, (cells, widths[1]))]
        state.append(space.spread(fixed, (cells, widths[2])) if widths[2] else None)
        results = self._advance(space, device, given, 0, state, dt, settings, progress)
        return NetworkState(*map(space.give, results[:4]))


def _with_width(space: Space, name: str, value: Array, width: int, what: str) -> Array:
    array = space.take(name, value)
    if tuple(array.shape[-1:]) != (width,):
        raise ValueError(
            f"{name} must have a last axis with a value for each of the {width} {what}, but its "
            f"shape is {tuple(array.shape)}"
        )
    return array


def _find(path: str | os.PathLike[str]) -> str:
    """Returns an absolute path, which holds in any working folder, and in another process."""
    found = os.fsdecode(_native.find_data_file(os.fsencode(path)))
    for candidate in found, _DATA / found:
        if os.path.exists(candidate):
            return os.path.abspath(candidate)
    raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), found)
