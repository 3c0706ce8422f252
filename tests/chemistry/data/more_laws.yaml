# An invented mechanism with the rate laws and thermo models that rate_laws.yaml lacks.
# more_laws_rates.csv and more_laws_thermo.csv hold Cantera 3.2.0's values for it.

units: {length: cm, quantity: mol, energy: kJ, activation-energy: kcal/mol, pressure: atm}

phases:
- name: invented
  thermo: ideal-gas
  kinetics: gas
  elements: [H, O, Zz]
  species: all

elements:
- {symbol: Zz, atomic-weight: 33.25}

species:
- name: X
  composition: {H: 1}
  thermo:
    model: constant-cp
    reference-pressure: 1 bar
    T0: 400 K
    h0: 60
    s0: 0.12
    cp0: 5 cal/mol/K
- name: X2
  composition: {H: 2}
  thermo:
    model: Shomate
    reference-pressure: 1 bar
    temperature-ranges: [250, 900, 5000]
    data:
    - [31, -6, 8, -2, -0.12, -9.5, 168]
    - [24, 8, -1.6, 0.13, 0.9, -5.2, 160]
- name: XY
  composition: {H: 1, O: 1}
  thermo:
    model: piecewise-Gibbs
    reference-pressure: 1 bar
    h0: 30
    data: {200: -7.36, 298.15: -24.86, 700: -105.2 kJ/mol, 1100: -194.1, 2500: -541}
- name: Y
  composition: {O: 1}
  thermo:
    model: piecewise-Gibbs
    reference-pressure: 1 bar
    h0: 7.0e+7 J/kmol
    dimensionless: true
    data: {298.15: 8.87, 1000: -12.2, 3000: -20.1}
- name: YX
  composition: {H: 1, O: 1}
  thermo:
    model: Shomate
    reference-pressure: 1 bar
    temperature-ranges: [250, 5000]
    data:
    - [28, 3, -0.4, 0.02, 0.05, 26, 215]
- name: Z
  composition: {Zz: 1}
  thermo: {model: constant-cp, reference-pressure: 1 bar, cp0: 20.8 J/mol/K}

reactions:
- equation: X + Y (+M) <=> XY (+M)
  id: tsang
  type: falloff
  low-P-rate-constant: {A: 6.0e+18, b: -1.2, Ea: 0.4}
  high-P-rate-constant: {A: 2.0e+11, b: 0.3, Ea: 0}
  Tsang: {A: 0.9, B: -2.0e-4}
  efficiencies: {X2: 2.5, Z: 0.6}
- equation: XY + X2 (+ Z) => Y + 3 X (+ Z)
  id: tsang-activated
  type: chemically-activated
  low-P-rate-constant: {A: 3.0e+9, b: 1, Ea: 5}
  high-P-rate-constant: {A: 2.0e+1, b: 2, Ea: 4}
  Tsang: {A: 0.6, B: 0}

# The first reaction releases, and the third absorbs, more than four times its Ea0.
- equation: X + YX <=> X2 + Y
  id: blowers-masel-exothermic
  type: Blowers-Masel
  rate-constant: {A: 4.0e+6, b: 1.6, Ea0: 0.5, w: 100}
- equation: XY <=> YX
  id: blowers-masel-between
  type: Blowers-Masel
  rate-constant: [3.0e+8, 0.2, 9, 4.0e+5 J/mol]
- equation: YX + Y => X + 2 Y
  id: blowers-masel-endothermic
  type: Blowers-Masel
  rate-constant: {A: 5.0e+14, b: 0, Ea0: 2, w: 90}
- equation: 2 X + M <=> X2 + M
  id: blowers-masel-three-body
  type: three-body-Blowers-Masel
  rate-constant: {A: 7.0e+19, b: -1, Ea0: 12, w: 110}
  efficiencies: {X2: 3, Z: 0}
  default-efficiency: 0.8

- equation: X + Y (+M) <=> YX (+M)
  id: burke-mixed
  type: linear-Burke
  colliders:
  - name: M
    type: pressure-dependent-Arrhenius
    rate-constants:
    - {P: 0.1, A: 2.0e+10, b: 0.1, Ea: 1}
    - {P: 3, A: 4.0e+11, b: 0, Ea: 0.8}
    - {P: 200, A: 3.0e+12, b: -0.1, Ea: 0.5}
  - name: X2
    efficiency: {A: 0.4, b: 0.3, Ea: -0.2}
    type: falloff
    low-P-rate-constant: {A: 8.0e+19, b: -1.1, Ea: 0.3}
    high-P-rate-constant: {A: 5.0e+12, b: 0, Ea: 0.6}
    Troe: {A: 0.6, T3: 150, T1: 1800, T2: 4500}
  - name: Z
    efficiency: {A: 0.7, b: -0.05, Ea: 0.1}
  - name: XY
    efficiency: {A: 6, b: 0, Ea: 0}
    type: Chebyshev
    temperature-range: [300, 2500]
    pressure-range: [0.001, 500]
    data:
    - [11.2, 0.9, -0.08]
    - [0.3, 0.1, 0.02]
    - [-0.05, 0.02, 0.01]
- equation: X2 => 2 X
  id: burke-eigenvalues
  type: linear-Burke
  colliders:
  - name: M
    eig0: {A: 2.0e-3, b: 0.5, Ea: 3}
    type: falloff
    low-P-rate-constant: {A: 4.0e+14, b: 0, Ea: 14}
    high-P-rate-constant: {A: 1.0e+9, b: 0.2, Ea: 16}
    Troe: {A: 0.45, T3: 300, T1: 2200}
  - name: Y
    eig0: {A: 9.0e-3, b: 0.4, Ea: 2.5}
  - name: Z
    eig0: {A: 1.0e-3, b: 0.5, Ea: 3.2}
    type: pressure-dependent-Arrhenius
    rate-constants:
    - {P: 0.01, A: 2.0e+7, b: 0, Ea: 14}
    - {P: 1 MPa, A: 3.0e+9, b: 0, Ea: 15}
- equation: 2 XY (+M) <=> X2 + 2 Y (+M)
  id: burke-reference-only
  type: linear-Burke
  colliders:
  - name: M
    type: Chebyshev
    temperature-range: [300, 2500]
    pressure-range: [0.01, 100]
    data:
    - [8.1, 0.4]
    - [2.2, 0.3]
