"""Turns a model's source into machine code in memory: with NVRTC for a GPU, or LLVM for the CPU."""

import functools
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from . import _native
from ._cache import cached

HEADERS = Path(__file__).parent / "include"

# Gives the address of a function by its name. The code stays loaded as long as this object lives.
Finder = Callable[[str], int]


def load_for_gpu(source: str, device: int) -> Finder:
    architecture = _native.architecture(device)
    description = f"NVRTC {_native.compiler_version()} {architecture}\n{_headers()}\n{source}"
    code = _built(description, lambda: _native.compile_cuda(source, str(HEADERS), architecture))
    return _native.Module(code).find


def load_for_cpu(source: str) -> Finder:
    llvm = _llvm()
    processor, features = llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()

    def machine() -> Any:
        target = llvm.Target.from_triple(llvm.get_process_triple())
        return target.create_target_machine(processor, features, opt=2, jit=True)

    def build() -> bytes:
        module = llvm.parse_assembly(source, llvm.create_context())
        module.verify()
        return bytes(machine().emit_object(module))

    code = _built(f"LLVM {llvm.llvm_version_info} {processor} {features}\n{source}", build)
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine())
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    finder: Finder = engine.get_function_address
    return finder


def _built(description: str, build: Callable[[], bytes]) -> bytes:
    """A compiler cannot be interrupted. It runs on another thread, so that this one can be."""
    worker = ThreadPoolExecutor(1)
    result = worker.submit(cached, description, build)
    worker.shutdown(wait=False)
    code = result.result()
    worker.shutdown()
    return code


@functools.cache
def _headers() -> str:
    return "".join(path.read_text("utf-8") for path in sorted(HEADERS.rglob("*.*")))


@functools.cache
def _llvm() -> Any:
    from llvmlite import binding

    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    binding.load_library_permanently("libm.so.6")
    return binding
