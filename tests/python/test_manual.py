"""Runs the code of the README, of the guide's page and of the examples."""

import re
import subprocess
import sys

import numpy as np
import pytest
from models import by_scipy
from numpy.testing import assert_allclose


def listings(page):
    """Returns each listing in Python, and the output that follows it."""
    return re.findall(r"```python\n([^`]*)```\n\n(?:```text\n([^`]*)```)?", page.read_text())


def test_the_readme(root):
    names = {}
    exec(listings(root / "README.md")[0][0], names)
    assert_allclose(
        names["out"].y[7], by_scipy(names["robertson"], [1, 0, 0], (0, 1e5), names["k"][7]), 1e-5
    )


@pytest.mark.parametrize("with_torch", [False, True])
def test_the_guide_shows_what_its_code_prints(root, capsys, monkeypatch, with_torch):
    if with_torch:
        pytest.importorskip("torch")
    monkeypatch.chdir(root)
    names, printed, shown = {}, [], []
    for code, output in listings(root / "docs/guide/python.md"):
        if with_torch or "import torch" not in code:
            exec(code, names)
            printed.append(capsys.readouterr().out)
            shown.append(output)
    assert len(printed) >= 8
    assert printed == shown


def run_example(root, name, *options):
    command = [sys.executable, root / "examples/python" / name, *options]
    return subprocess.check_output(command, text=True).splitlines()


def test_the_fit_finds_the_constants(root, tmp_path):
    constants, _ = run_example(root, "fit.py", "--starts=40", f"--plot={tmp_path}/fit.png")
    assert_allclose(np.array(constants.split()[1:], float), [0.04, 3e7, 1e4], 0.2)
    assert (tmp_path / "fit.png").read_bytes().startswith(b"\x89PNG")


def test_the_flame_agrees_with_cantera(root):
    pytest.importorskip("cantera")
    cells, rise, difference = run_example(root, "flame.py")
    assert " 0 have failed" in cells
    assert float(rise.split()[-2]) > 10
    assert float(difference.split()[-2]) < 0.01
