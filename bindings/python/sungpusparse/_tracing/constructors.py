"""Lets a model's function store symbols in the arrays that it makes, as with np.zeros(n).

NumPy tells no one of such a call, since none of its arguments is a symbol. For the length of a
trace, the constructors are therefore replaced in NumPy's namespace, and wherever the function's
module has imported them by name. The stand-ins act like the originals for every other thread, for
the libraries' own code, and once the trace is over.
"""

import os
import sys
import threading
from collections.abc import Callable
from typing import Any

import numpy as np

from .symbols import has_symbols, traceable

_LIBRARIES = ("numpy", "scipy", "sungpusparse")
_lock = threading.RLock()
_tracing_thread: int | None = None


def is_library(module_globals: dict[str, Any]) -> bool:
    return str(module_globals.get("__name__")).partition(".")[0] in _LIBRARIES


def _stand_in(original: Callable[..., Any], make: Callable[..., Any]) -> Callable[..., Any]:
    def constructor(*arguments: Any, **options: Any) -> Any:
        if threading.get_ident() != _tracing_thread or is_library(sys._getframe(1).f_globals):
            return original(*arguments, **options)
        return make(original, *arguments, **options)

    return constructor


def _new(original: Any, *arguments: Any, **options: Any) -> Any:
    array = original(*arguments, **options)
    return traceable(array) if array.ndim > 0 else array


def _unset(original: Any, *arguments: Any, **options: Any) -> Any:
    """An element that the function never sets stays None, which is noticed if it is used."""
    array = original(*arguments, **options)
    return traceable(np.full(array.shape, None)) if array.dtype.kind == "f" else array


def _filled(original: Any, shape: Any, fill_value: Any, dtype: Any = None, **options: Any) -> Any:
    return _new(
        original, shape, fill_value, object if has_symbols(fill_value) else dtype, **options
    )


def _converted(original: Any, object: Any, dtype: Any = None, **options: Any) -> Any:
    if has_symbols(object):
        return traceable(original(object, "O", **options))
    return original(object, dtype, **options)


_MAKERS: dict[str, Callable[..., Any]] = {
    **dict.fromkeys(("zeros", "ones", "zeros_like", "ones_like"), _new),
    **dict.fromkeys(("empty", "empty_like"), _unset),
    **dict.fromkeys(("full", "full_like"), _filled),
    **dict.fromkeys(("array", "asarray"), _converted),
}
_ORIGINALS = {name: getattr(np, name) for name in _MAKERS}
_STAND_INS = {name: _stand_in(_ORIGINALS[name], make) for name, make in _MAKERS.items()}


def call_with_stand_ins(function: Callable[..., Any], *arguments: Any) -> Any:
    global _tracing_thread
    own = getattr(function, "__globals__", {})
    with _lock:
        replaced = [
            (namespace, name, namespace[name])
            for namespace in (vars(np), own)
            for name in _ORIGINALS.keys() & namespace.keys()
            if namespace[name] is _ORIGINALS[name]
        ]
        outer, _tracing_thread = _tracing_thread, threading.get_ident()
        try:
            for namespace, name, _ in replaced:
                namespace[name] = _STAND_INS[name]
            return function(*arguments)
        finally:
            _tracing_thread = outer
            for namespace, name, original in replaced:
                namespace[name] = original


def _forget_other_threads() -> None:
    global _lock, _tracing_thread
    _lock, _tracing_thread = threading.RLock(), None


os.register_at_fork(after_in_child=_forget_other_threads)
