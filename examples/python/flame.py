"""Advances the points of a Cantera flame as a flow code would, and checks them with Cantera."""

import cantera as ct
import numpy as np
import sungpusparse as sgs

STEP = 1e-5  # seconds

gas = ct.Solution("h2o2.yaml")
gas.TPX = 300, ct.one_atm, "H2:2, O2:1, AR:5"
flame = ct.FreeFlame(gas, width=0.02)
flame.solve(loglevel=0, auto=True)

out = sgs.Mechanism("h2o2.yaml").advance(flame.T, flame.P, flame.Y.T, STEP)

expected = []
for temperature, fractions in zip(flame.T, flame.Y.T, strict=True):
    gas.TPY = temperature, flame.P, fractions
    reactor = ct.IdealGasConstPressureReactor(gas, clone=False)
    ct.ReactorNet([reactor]).advance(STEP)
    expected.append(reactor.T)

print(f"{len(out.T)} cells, of which {np.count_nonzero(out.status)} have failed")
print(f"largest rise in temperature: {np.max(out.T - flame.T):.1f} K")
print(f"largest difference from Cantera: {np.max(np.abs(out.T - expected)):.1e} K")
