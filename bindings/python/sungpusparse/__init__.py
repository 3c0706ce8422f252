"""Integrates many small stiff systems, and solves batches of sparse ones, on a GPU or the CPU.

    solve       integrates a model that is written as a plain Python function
    factor      factors a batch of sparse matrices
    Mechanism   advances the cells of a gas, from a file in Cantera's format
    Network     advances the cells of a reaction network, from KPP's files

Arrays may be those of NumPy, CuPy, PyTorch or JAX, and results are of the same kind.
"""

try:
    from . import _native
except ImportError as error:
    if "cannot open shared object file" not in str(error):
        raise
    raise ImportError(
        f"sungpusparse needs a system library that is missing ({error}). On Debian or Ubuntu, run "
        "`sudo apt install libsuitesparse-dev libscotch-dev libyaml-cpp-dev libfmt-dev`. A build "
        "for the GPU also needs the CUDA toolkit that it was compiled with."
    ) from None

from ._backends import gpu_available, release_memory
from ._chemistry import GasState, Mechanism, Network, NetworkState
from ._factor import Factorization, factor
from ._solve import Solution, solve
from ._sympy import from_sympy
from ._tracing.symbols import TraceError

__all__ = [
    "Factorization",
    "GasState",
    "Mechanism",
    "Network",
    "NetworkState",
    "Solution",
    "TraceError",
    "factor",
    "from_sympy",
    "gpu_available",
    "release_memory",
    "solve",
    "status_text",
]
__version__ = _native.VERSION


def status_text(status: int) -> str:
    """Returns the status of a cell in words, such as "the step became too small"."""
    return _native.status_text(int(status))
