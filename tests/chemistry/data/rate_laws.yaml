# An invented mechanism with every rate law, unit and kind of section that the reader supports.
# rate_laws_rates.csv holds Cantera 3.2.0's rates for it.

units: {length: mm, time: ms, quantity: mol, energy: kcal, pressure: bar}

phases:
- name: invented
  thermo: ideal-gas
  kinetics: gas
  species:
  - species: [X, X2, XY]
  - more-species: all
  skip-undeclared-third-bodies: true
  reactions:
  - simple: all
  - pressure-dependent: declared-species

species:
- name: X
  composition: {H: 1}
  thermo:
    model: NASA7
    temperature-ranges: [200, 900, 5000]
    data:
    - [2.5, 1.0e-4, -2.0e-8, 3.0e-11, -4.0e-15, 9000, -0.4]
    - [2.6, 2.0e-5, -1.0e-9, 2.0e-13, -1.0e-17, 8950, -1.0]
- name: X2
  composition: {H: 2}
  thermo:
    model: NASA9
    temperature-ranges: [200, 900, 1400, 6000]
    data:
    - [4.0e+4, -800, 8.2, -1.2e-2, 1.7e-5, -1.2e-8, 3.3e-12, 2700, -30]
    - [5.6e+5, -830, 2.9, 1.2e-3, -3.7e-7, 5.9e-11, -3.6e-15, 5300, -2.2]
    - [5.5e+5, -840, 3.0, 1.1e-3, -3.6e-7, 5.8e-11, -3.5e-15, 5350, -2.4]
- name: XY
  composition: {H: 1, O: 1}
  thermo:
    model: NASA7
    temperature-ranges: [200, 5000]
    data:
    - [3.4, 3.0e-4, 1.0e-7, -4.0e-11, 3.0e-15, 3600, 2.5]

more-species:
- name: Y
  composition: {O: 1}
  thermo:
    model: NASA7
    temperature-ranges: [200, 5000]
    data:
    - [2.6, -5.0e-5, 2.0e-8, -3.0e-12, 2.0e-16, 12000, 4.7]
- name: Q(1,2)
  composition: {Ar: 1}
  thermo:
    model: NASA7
    temperature-ranges: [200, 5000]
    data:
    - [2.5, 0, 0, 0, 0, -745, 4.4]

simple:
- equation: X2 + Y <=> X + XY
  rate-constant: {A: 4.0e+4, b: 2.1, Ea: 6.2}
  duplicate: true
- equation: X2 + Y = X + XY
  rate-constant: [-3.0e+8 cm^3/mol/s, 0.5, 4000 K]
  negative-A: true
  duplicate: true
- equation: X + X + M <=> X2 + M
  rate-constant: {A: 2.0e-30 cm^6/molec^2/s, b: -1, Ea: 0.02 eV}
  efficiencies: {X2: 0, XY: 6.5, absent: 3}
  default-efficiency: 0.8
- equation: X + Y + Q(1,2) <=> XY + Q(1,2)
  units: {length: m, quantity: kmol, time: s, activation-energy: kJ/mol}
  rate-constant: {A: 5.0e+11, b: -1, Ea: 3}
- equation: 2 X + X2 <=> 2 X2
  type: three-body
  rate-constant: {A: 9.0e+17, b: -0.6, Ea: 0}
  efficiencies: {X2: 2.5}
- equation: 0.5 X2 + Y => XY
  rate-constant: {A: 2.0e+7, b: 0, Ea: 10}
  orders: {X2: -0.3, Y: 1.6, X: 0.25}
  negative-orders: true
  nonreactant-orders: true
- equation: 1.5 X2 + Y <=> XY + 2 X
  rate-constant: {A: 3.0e+14, b: 0, Ea: 12}

pressure-dependent:
- equation: X + Y (+M) <=> XY (+M)
  type: falloff
  low-P-rate-constant: {A: 6.0e+20, b: -1.2, Ea: 0.4}
  high-P-rate-constant: {A: 2.0e+11, b: 0.3, Ea: 0}
  Troe: {A: 0.73, T3: 94, T1: 1756, T2: 5182}
  efficiencies: {X2: 2, 'Q(1,2)': 0.7}
  duplicate: true
- equation: X + Y (+ X2) <=> XY (+ X2)
  type: falloff
  low-P-rate-constant: {A: 1.0e+20, b: -1, Ea: 0}
  high-P-rate-constant: {A: 1.0e+12, b: 0, Ea: 1}
  duplicate: true
- equation: 2 XY (+M) <=> X2 + 2 Y (+M)
  type: falloff
  low-P-rate-constant: {A: 1.0e+20, b: 0, Ea: 20}
  high-P-rate-constant: {A: 1.0e+13, b: 0, Ea: 25}
  SRI: {A: 0.6, B: 300, C: 1100, D: 1.2, E: 0.1}
- equation: XY + X2 (+M) <=> Y + 3 X (+M)
  type: chemically-activated
  low-P-rate-constant: {A: 3.0e+9, b: 1, Ea: 15}
  high-P-rate-constant: {A: 2.0e-3, b: 2, Ea: 14}
  Troe: {A: 0.5, T3: 0, T1: 1.0e+10}
- equation: XY + X <=> 2 X + Y
  type: pressure-dependent-Arrhenius
  rate-constants:
  - {P: 20, A: 5.0e+12, b: 0, Ea: 9}
  - {P: 0.1, A: 1.0e+12, b: 0, Ea: 12}
  - {P: 200 kPa, A: 3.0e+12, b: 0, Ea: 11}
  - {P: 200 kPa, A: -1.0e+10, b: 0.5, Ea: 12}
- equation: X2 + Y <=> 2 X + Y
  type: Chebyshev
  temperature-range: [300, 2500]
  pressure-range: [0.01, 100 atm]
  data:
  - [7.1, 0.4, -0.05]
  - [2.2, 0.3, 0.02]
  - [-0.2, 0.1, 0.01]
  - [0.04, -0.03, 0.006]
- equation: X + absent <=> XY
  rate-constant: {A: 1, b: 0, Ea: 0}
