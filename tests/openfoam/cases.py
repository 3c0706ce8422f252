"""Copies of the installation's tutorials, which a test changes, runs and reads."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np

FLAME = "reactingFoam/laminar/counterFlowFlame2D_GRI"


class Case:
    def __init__(self, source, folder):
        """`source` is another case's folder, or a tutorial's name below combustion/."""
        tutorials = os.environ.get("FOAM_TUTORIALS", f"{os.environ['WM_PROJECT_DIR']}/tutorials")
        self.folder = Path(shutil.copytree(Path(tutorials, "combustion", source), folder))

    def add(self, file, entries):
        """A later entry of a dictionary replaces an earlier one, or is merged with it."""
        with (self.folder / file).open("a") as dictionary:
            dictionary.write(f"\n{entries}\n")
        return self

    def control(self, entries):
        return self.add("system/controlDict", entries)

    def chemistry(self, entries):
        return self.add("constant/chemistryProperties", entries)

    def with_plugin(self):
        """These are the two lines of the guide."""
        return self.control("libs (sungpuChemistry);").chemistry("chemistryType { solver sungpu; }")

    def at_tight_tolerances(self, relative=1e-5):
        return self.chemistry(f"odeCoeffs {{ absTol 1e-12; relTol {relative}; }}")

    def meshed(self, cells):
        """Gives the flame a mesh of these numbers of cells, and writes every digit."""
        mesh = self.folder / "system/blockMeshDict"
        mesh.write_text(mesh.read_text().replace("(100 40 1)", f"({cells} 1)"))
        self.control("writePrecision 17;").run("blockMesh")
        return self

    def attempt(self, *command):
        """Returns the exit code and the log. Arithmetic traps are on, as they usually are."""
        environment = os.environ | {"FOAM_SIGFPE": "true", "PWD": str(self.folder)}
        output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        run = subprocess.run(command, cwd=self.folder, env=environment, **output)
        return run.returncode, run.stdout

    def run(self, *command):
        code, log = self.attempt(*command)
        assert code == 0, log[-1500:]
        return log

    def complaint(self, solver):
        code, log = self.attempt(solver)
        assert code != 0
        return log.partition("FOAM FATAL")[2]

    def heat_release(self, solver="reactingFoam"):
        self.run(solver)
        return self.field("Qdot")

    def history(self):
        """Runs chemFoam, and returns its times and temperatures."""
        if (
            "<constant>/reactions"
            in (self.folder / "constant/thermophysicalProperties").read_text()
        ):
            given = "chemkin/chem.inp", "chemkin/therm.dat", "chemkin/transportProperties"
            self.run("chemkinToFoam", *given, "constant/reactions", "constant/thermo")
        self.run("chemFoam")
        return np.loadtxt(self.folder / "chemFoam.out", usecols=(0, 1)).T

    def latest(self):
        times = [path for path in self.folder.iterdir() if path.name[0].isdigit()]
        return max(times, key=lambda path: float(path.name))

    def field(self, name):
        """Returns the cells' values at the latest time, from a file in ASCII."""
        text = (self.latest() / name).read_text()
        values = re.search(r"(?:internalField|value)\s+(?:uniform|nonuniform[^(]*\()([^;)]*)", text)
        return np.array(values[1].split(), float)


def ignition_time(times, temperatures):
    """Returns when the temperature has made half of its rise."""
    half = (temperatures[0] + temperatures[-1]) / 2
    k = np.argmax(temperatures > half)
    return np.interp(half, temperatures[k - 1 : k + 1], times[k - 1 : k + 1])
