# The hydrogen-oxygen part of GRI-Mech 3.0, with nitrogen as a diluent.
# The coefficients are the work of the GRI-Mech authors; see README.md in this folder.

units: {length: cm, quantity: mol, activation-energy: cal/mol}

phases:
- name: h2o2
  thermo: ideal-gas
  kinetics: gas
  species: all

species:
- name: H2
  composition: {H: 2}
  thermo:
    model: NASA7
    temperature-ranges: [200, 1000, 3500]
    data:
    - [2.34433112, 0.00798052075, -1.9478151e-05, 2.01572094e-08, -7.37611761e-12, -917.935173, 0.683010238]
    - [3.3372792, -4.94024731e-05, 4.99456778e-07, -1.79566394e-10, 2.00255376e-14, -950.158922, -3.20502331]
- name: H
  composition: {H: 1}
  thermo:
    model: NASA7
    temperature-ranges: [200, 1000, 3500]
    data:
    - [2.5, 7.05332819e-13, -1.99591964e-15, 2.30081632e-18, -9.27732332e-22, 25473.6599, -0.446682853]
    - [2.50000001, -2.30842973e-11, 1.61561948e-14, -4.73515235e-18, 4.98197357e-22, 25473.6599, -0.446682914]
- name: O
  composition: {O: 1}
  thermo:
    model: NASA7
    temperature-ranges: [200, 1000, 3500]
    data:
    - [3.1682671, -0.00327931884, 6.64306396e-06, -6.12806624e-09, 2.11265971e-12, 29122.2592, 2.05193346]
    - [2.56942078, -8.59741137e-05, 4.19484589e-08, -1.00177799e-11, 1.22833691e-15, 29217.5791, 4.78433864]
- name: O2
  composition: {O: 2}
  thermo:
    model: NASA7
    temperature-ranges: [200, 1000, 3500]
    data:
    - [3.78245636, -0.00299673416, 9.84730201e-06, -9.68129509e-09, 3.24372837e-12, -1063.94356, 3.65767573]
    - [3.28253784, 0.00148308754, -7.57966669e-07, 2.09470555e-10, -2.16717794e-14, -1088.45772, 5.45323129]
- name: OH
  composition: {O: 1, H: 1}
  thermo:
    model: NASA7
    temperature-ranges: [200, 1000, 3500]
    data:
    - [3.99201543, -0.00240131752, 4.61793841e-06, -3.88113333e-09, 1.3641147e-12, 3615.08056, -0.103925458]
    - [3.09288767, 0.000548429716, 1.26505228e-07, -8.79461556e-11, 1.17412376e-14, 3858.657, 4.4766961]
- name: H2O
  composition: {H: 2, O: 1}
  thermo:
    model: NASA7
    temperature-ranges: [200, 1000, 3500]
    data:
    - [4.19864056, -0.0020364341, 6.52040211e-06, -5.48797062e-09, 1.77197817e-12, -30293.7267, -0.849032208]
    - [3.03399249, 0.00217691804, -1.64072518e-07, -9.7041987e-11, 1.68200992e-14, -30004.2971, 4.9667701]
- name: HO2
  composition: {H: 1, O: 2}
  thermo:
    model: NASA7
    temperature-ranges: [200, 1000, 3500]
    data:
    - [4.30179801, -0.00474912051, 2.11582891e-05, -2.42763894e-08, 9.29225124e-12, 294.80804, 3.71666245]
    - [4.0172109, 0.00223982013, -6.3365815e-07, 1.1424637e-10, -1.07908535e-14, 111.856713, 3.78510215]
- name: H2O2
  composition: {H: 2, O: 2}
  thermo:
    model: NASA7
    temperature-ranges: [200, 1000, 3500]
    data:
    - [4.27611269, -0.000542822417, 1.67335701e-05, -2.15770813e-08, 8.62454363e-12, -17702.5821, 3.43505074]
    - [4.16500285, 0.00490831694, -1.90139225e-06, 3.71185986e-10, -2.87908305e-14, -17861.7877, 2.91615662]
- name: AR
  composition: {Ar: 1}
  thermo:
    model: NASA7
    temperature-ranges: [300, 1000, 5000]
    data:
    - [2.5, 0, 0, 0, 0, -745.375, 4.366]
    - [2.5, 0, 0, 0, 0, -745.375, 4.366]
- name: N2
  composition: {'N': 2}
  thermo:
    model: NASA7
    temperature-ranges: [300, 1000, 5000]
    data:
    - [3.298677, 0.0014082404, -3.963222e-06, 5.641515e-09, -2.444854e-12, -1020.8999, 3.950372]
    - [2.92664, 0.0014879768, -5.68476e-07, 1.0097038e-10, -6.753351e-15, -922.7977, 5.980528]

reactions:
- equation: 2 O + M <=> O2 + M
  type: three-body
  rate-constant: {A: 1.2e+17, b: -1, Ea: 0}
  efficiencies: {H2: 2.4, H2O: 15.4, AR: 0.83}
- equation: O + H + M <=> OH + M
  type: three-body
  rate-constant: {A: 5.0e+17, b: -1, Ea: 0}
  efficiencies: {H2: 2, H2O: 6, AR: 0.7}
- {equation: O + H2 <=> H + OH, rate-constant: {A: 38700, b: 2.7, Ea: 6260}}
- {equation: O + HO2 <=> OH + O2, rate-constant: {A: 2.0e+13, b: 0, Ea: 0}}
- {equation: O + H2O2 <=> OH + HO2, rate-constant: {A: 9.63e+06, b: 2, Ea: 4000}}
- equation: H + O2 + M <=> HO2 + M
  type: three-body
  rate-constant: {A: 2.8e+18, b: -0.86, Ea: 0}
  efficiencies: {O2: 0, H2O: 0, N2: 0, AR: 0}
- {equation: H + 2 O2 <=> HO2 + O2, rate-constant: {A: 2.08e+19, b: -1.24, Ea: 0}}
- {equation: H + O2 + H2O <=> HO2 + H2O, rate-constant: {A: 1.126e+19, b: -0.76, Ea: 0}}
- {equation: H + O2 + N2 <=> HO2 + N2, rate-constant: {A: 2.6e+19, b: -1.24, Ea: 0}}
- {equation: H + O2 + AR <=> HO2 + AR, rate-constant: {A: 7.0e+17, b: -0.8, Ea: 0}}
- {equation: H + O2 <=> O + OH, rate-constant: {A: 2.65e+16, b: -0.6707, Ea: 17041}}
- equation: 2 H + M <=> H2 + M
  type: three-body
  rate-constant: {A: 1.0e+18, b: -1, Ea: 0}
  efficiencies: {H2: 0, H2O: 0, AR: 0.63}
- {equation: 2 H + H2 <=> 2 H2, rate-constant: {A: 9.0e+16, b: -0.6, Ea: 0}}
- {equation: 2 H + H2O <=> H2 + H2O, rate-constant: {A: 6.0e+19, b: -1.25, Ea: 0}}
- equation: H + OH + M <=> H2O + M
  type: three-body
  rate-constant: {A: 2.2e+22, b: -2, Ea: 0}
  efficiencies: {H2: 0.73, H2O: 3.65, AR: 0.38}
- {equation: H + HO2 <=> O + H2O, rate-constant: {A: 3.97e+12, b: 0, Ea: 671}}
- {equation: H + HO2 <=> O2 + H2, rate-constant: {A: 4.48e+13, b: 0, Ea: 1068}}
- {equation: H + HO2 <=> 2 OH, rate-constant: {A: 8.4e+13, b: 0, Ea: 635}}
- {equation: H + H2O2 <=> HO2 + H2, rate-constant: {A: 1.21e+07, b: 2, Ea: 5200}}
- {equation: H + H2O2 <=> OH + H2O, rate-constant: {A: 1.0e+13, b: 0, Ea: 3600}}
- {equation: OH + H2 <=> H + H2O, rate-constant: {A: 2.16e+08, b: 1.51, Ea: 3430}}
- equation: 2 OH (+M) <=> H2O2 (+M)
  type: falloff
  low-P-rate-constant: {A: 2.3e+18, b: -0.9, Ea: -1700}
  high-P-rate-constant: {A: 7.4e+13, b: -0.37, Ea: 0}
  Troe: {A: 0.7346, T3: 94, T1: 1756, T2: 5182}
  efficiencies: {H2: 2, H2O: 6, AR: 0.7}
- {equation: 2 OH <=> O + H2O, rate-constant: {A: 35700, b: 2.4, Ea: -2110}}
- equation: OH + HO2 <=> O2 + H2O
  duplicate: true
  rate-constant: {A: 1.45e+13, b: 0, Ea: -500}
- equation: OH + H2O2 <=> HO2 + H2O
  duplicate: true
  rate-constant: {A: 2.0e+12, b: 0, Ea: 427}
- equation: OH + H2O2 <=> HO2 + H2O
  duplicate: true
  rate-constant: {A: 1.7e+18, b: 0, Ea: 29410}
- equation: 2 HO2 <=> O2 + H2O2
  duplicate: true
  rate-constant: {A: 1.3e+11, b: 0, Ea: -1630}
- equation: 2 HO2 <=> O2 + H2O2
  duplicate: true
  rate-constant: {A: 4.2e+14, b: 0, Ea: 12000}
- equation: OH + HO2 <=> O2 + H2O
  duplicate: true
  rate-constant: {A: 5.0e+15, b: 0, Ea: 17330}
