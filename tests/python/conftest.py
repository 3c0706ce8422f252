"""Runs one test body on the CPU and on each of the GPU's kernels, and with each array library."""

import functools
import os
from pathlib import Path

import numpy as np
import pytest
import sungpusparse as sgs
from sungpusparse import _programs

os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    os.environ["SUNGPUSPARSE_CACHE_DIR"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(scope="session")
def root():
    return Path(__file__).parents[2]


def require_gpu():
    if not sgs.gpu_available():
        (pytest.fail if os.environ.get("SUNGPU_REQUIRE_GPU") == "1" else pytest.skip)("no GPU")


@pytest.fixture
def gpu():
    require_gpu()


@pytest.fixture(params=["cpu", "cuda"])
def backend(request):
    if request.param == "cuda":
        require_gpu()
    return request.param


@pytest.fixture(params=["cpu", "cuda", "cuda-team", "cuda-rounds"])
def solve(request, monkeypatch):
    """The last two take the kernels that a small model would not get by itself."""
    backend, _, kernel = request.param.partition("-")
    if backend == "cuda":
        require_gpu()
    if kernel:
        monkeypatch.setattr(_programs.whole_cells, "MOST_VALUES_OF_THREAD", 0)
    if kernel == "rounds":
        monkeypatch.setattr(_programs.whole_cells, "write_kernel", lambda *_: None)
    _programs.model_of.cache_clear()
    yield functools.partial(sgs.solve, backend=backend)
    _programs.model_of.cache_clear()


class Library:
    """Makes a library's arrays, and checks that a result is of their kind and in their place."""

    def __init__(self, name):
        self.name, _, place = name.partition("-")
        self.on_gpu = place == "cuda"
        if self.on_gpu:
            require_gpu()
        self.module = pytest.importorskip(self.name)
        if self.name == "jax":
            self.module.config.update("jax_enable_x64", True)

    def array(self, values):
        values = np.array(values)
        if self.name == "torch":
            return self.module.as_tensor(values, device="cuda" if self.on_gpu else "cpu")
        if self.name == "jax":
            return self.module.device_put(
                values, self.module.devices("gpu" if self.on_gpu else "cpu")[0]
            )
        return self.module.asarray(values)

    def numpy(self, result):
        model = self.array([0.0])
        assert type(result) is type(model)
        assert result.device == model.device
        return np.array(result.tolist()).reshape(result.shape)


@pytest.fixture(params=["numpy", "torch", "jax", "torch-cuda", "cupy-cuda", "jax-cuda"])
def library(request):
    return Library(request.param)
