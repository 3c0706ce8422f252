"""The package as a part of a process: signals, threads, children, memory and the cache on disk."""

import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import sungpusparse as sgs
from models import decay
from numpy.testing import assert_allclose
from sungpusparse import _cache


def oscillator(t, y):
    return [y[1], -y[0]]


def test_ctrl_c_ends_an_endless_call(solve):
    """The signal comes from another thread, which can only run if the GIL has been released."""
    solve(oscillator, [1, 0], (0, 1))
    threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
    began = time.monotonic()
    with pytest.raises(KeyboardInterrupt):
        solve(oscillator, np.ones((300_000, 2)), (0, 1e8), max_steps=2**31 - 1)
    assert time.monotonic() - began < 5
    assert_allclose(solve(oscillator, [1, 0], (0, np.pi)).y, [-1, 0], atol=1e-5)


def test_progress(solve, capsys):
    reports = []
    solve(decay, np.ones((50, 1)), (0, 1), [1], progress=lambda *report: reports.append(report))
    assert (reports[0], reports[-1]) == ((0, 50), (50, 50))
    solve(decay, np.ones((50, 1)), (0, 1), [1], progress=True)
    assert "50/50" in capsys.readouterr().err
    with pytest.raises(ZeroDivisionError):
        solve(decay, [1], (0, 1), [1], progress=lambda finished, _: 1 / finished)


def decayed(rate, backend):
    try:
        y = sgs.solve(decay, np.ones((5000, 1)), (0, 1), [rate], rtol=1e-9, backend=backend).y
        return sgs.factor([0, 1], [0], [1.0], backend=backend).solve(y[0])[0]
    except RuntimeError as error:
        return str(error)


def test_threads(backend):
    rates = np.linspace(0, 2, 24)
    with ThreadPoolExecutor(4) as pool:
        assert_allclose(list(pool.map(decayed, rates, [backend] * 24)), np.exp(-rates), 1e-7)


@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.parametrize("start", ["fork", "spawn"])
def test_children(backend, start):
    decayed(1, backend)
    with multiprocessing.get_context(start).Pool(1) as pool:
        own, on_cpu = pool.starmap_async(decayed, [(1, backend), (2, "cpu")]).get(120)
    assert_allclose(on_cpu, np.exp(-2), 1e-7)
    if (backend, start) == ("cuda", "fork"):
        assert "spawn" in own
    else:
        assert_allclose(own, np.exp(-1), 1e-7)


def test_ten_thousand_calls_leak_nothing(backend):
    gas, y0, p = sgs.Mechanism("h2o2.yaml"), np.ones((2, 1)), np.ones((2, 1))

    def use_after(calls):
        for _ in range(calls):
            sgs.solve(decay, y0, (0, 1), p, rtol=1e-2, backend=backend)
            sgs.factor([0, 1], [0], p, backend=backend).solve(y0, transpose=True)
            gas.advance(300, 1e5, np.eye(10)[0], 1e-9, backend=backend)
        pages = int(Path("/proc/self/statm").read_text().split()[1])
        return pages * os.sysconf("SC_PAGE_SIZE"), sys.getallocatedblocks(), sys.getrefcount(p)

    before, after = use_after(1000), use_after(10_000)
    assert after[0] - before[0] < 10_000 * 100
    assert after[1] - before[1] < 5000
    assert after[2] == before[2]


def test_a_later_process_compiles_nothing(backend, tmp_path):
    def run():
        line = f"print(sgs.solve(lambda t, y: -y, [1], (0, 1), backend={backend!r}).y[0])"
        environment = os.environ | {"SUNGPUSPARSE_CACHE_DIR": str(tmp_path)}
        command = [sys.executable, "-c", f"import sungpusparse as sgs; {line}"]
        result = subprocess.run(command, env=environment, capture_output=True, check=True)
        assert_allclose(float(result.stdout), np.exp(-1), 1e-5)
        assert result.stderr == b""
        (file,) = tmp_path.iterdir()
        return file.stat().st_ino

    assert run() == run()


def test_a_damaged_or_unwritable_cache_only_costs_time(tmp_path, monkeypatch):
    monkeypatch.setenv("SUNGPUSPARSE_CACHE_DIR", str(tmp_path))
    assert _cache.cached("model", lambda: b"code") == b"code"
    assert _cache.cached("model", lambda: b"not needed") == b"code"
    (file,) = tmp_path.iterdir()
    file.write_bytes(file.read_bytes()[:-1])
    assert _cache.cached("model", lambda: b"again") == b"again"
    monkeypatch.setenv("SUNGPUSPARSE_CACHE_DIR", str(file / "below a file"))
    assert _cache.cached("model", lambda: b"anew") == b"anew"


def test_the_cache_removes_only_its_own_old_files(tmp_path, monkeypatch):
    monkeypatch.setenv("SUNGPUSPARSE_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(_cache, "_MOST_FILES", 2)
    (tmp_path / "my.model").touch()
    for name in "abcd":
        _cache.cached(name, bytes)
    assert len(list(tmp_path.iterdir())) == 3
    assert (tmp_path / "my.model").exists()
