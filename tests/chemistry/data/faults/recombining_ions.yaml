# Hydrogen with an invented chemi-ionisation. The ion and the electron recombine so fast that an
# integrator's errors make both negative, and their product positive.
units: {length: cm, quantity: mol, activation-energy: cal/mol}
phases:
- name: gas
  thermo: ideal-gas
  species: [{h2o2.yaml/species: all}, {species: all}]
  kinetics: gas
  reactions: [{h2o2.yaml/reactions: all}, {ions: all}]
species:
- name: ION
  composition: {H: 3, O: 1, E: -1}
  thermo: {model: NASA7, temperature-ranges: [200, 6000], data: [[5, 0, 0, 0, 0, 70000, -4]]}
- name: E
  composition: {E: 1}
  thermo: {model: NASA7, temperature-ranges: [200, 6000], data: [[2.5, 0, 0, 0, 0, -745, -12]]}
ions:
- equation: H + H + OH => ION + E
  rate-constant: {A: 1.0e+9, b: 0, Ea: 0}
- equation: ION + E => H2O + H
  rate-constant: {A: 1.0e+21, b: 0, Ea: 0}
