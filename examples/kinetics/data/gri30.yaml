# GRI-Mech 3.0: natural gas combustion, with the formation and reburning of NO.
# The coefficients are the work of the GRI-Mech authors; see README.md in this folder.

units: {length: cm, quantity: mol, activation-energy: cal/mol}

phases:
- name: gri30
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
- name: C
  composition: {C: 1}
  thermo:
    model: NASA7
    temperature-ranges: [200, 1000, 3500]
    data:
    - [2.55423955, -0.000321537724, 7.33792245e-07, -7.32234889e-10, 2.66521446e-13, 85443.8832, 4.53130848]
    - [2.49266888, 4.79889284e-05, -7.2433502e-08, 3.74291029e-11, -4.87277893e-15, 85451.2953, 4.80150373]
- name: CH
  composition: {C: 1, H: 1}
  thermo:
    model: NASA7
    temperature-ranges: [200, 1000, 3500]
    data:
    - [3.48981665, 0.000323835541, -1.68899065e-06, 3.16217327e-09, -1.40609067e-12, 70797.2934, 2.08401108]
    - [2.87846473, 0.000970913681, 1.44445655e-07, -1.30687849e-10, 1.76079383e-14, 71012.4364, 5.48497999]
- name: CH2
  composition: {C: 1, H: 2}
  thermo:
    model: NASA7
    temperature-ranges: [200, 1000, 3500]
    data:
    - [3.76267867, 0.000968872143, 2.79489841e-06, -3.85091153e-09, 1.68741719e-12, 46004.0401, 1.56253185]
    - [2.87410113, 0.00365639292, -1.40894597e-06, 2.60179549e-10, -1.87727567e-14, 46263.604, 6.17119324]
- name: CH2(S)
  composition: {C: 1, H: 2}
  thermo:
    model: NASA7
    temperature-ranges: [200, 1000, 3500]
    data:
    - [4.19860411, -0.00236661419, 8.2329622e-06, -6.68815981e-09, 1.94314737e-12, 50496.8163, -0.769118967]
    - [2.29203842, 0.00465588637, -2.01191947e-06, 4.17906e-10, -3.39716365e-14, 50925.9997, 8.62650169]
- name: CH3
  composition: {C: 1, H: 3}
  thermo:
    model: NASA7
    temperature-ranges: [200, 1000, 3500]
    data:
    - [3.6735904, 0.00201095175, 5.73021856e-06, -6.87117425e-09, 2.54385734e-12, 16444.9988, 1.60456433]
    - [2.28571772, 0.00723990037, -2.98714348e-06, 5.95684644e-10, -4.67154394e-14, 16775.5843, 8.48007179]
- name: CH4
  composition: {C: 1, H: 4}
  thermo:
    model: NASA7
    temperature-ranges: [200, 1000, 3500]
    data:
    - [5.14987613, -0.0136709788, 4.91800599e-05, -4.84743026e-08, 1.66693956e-11, -10246.6476, -4.64130376]
    - [0.074851495, 0.0133909467, -5.73285809e-06, 1.22292535e-09, -1.0181523e-13, -9468.34459, 18.437318]
- name: CO
  composition: {C: 1, O: 1}
  thermo:
    model: NASA7
    temperature-ranges: [200, 1000, 3500]
    data:
    - [3.57953347, -0.00061035368, 1.01681433e-06, 9.07005884e-10, -9.04424499e-13, -14344.086, 3.50840928]
    - [2.71518561, 0.00206252743, -9.98825771e-07, 2.30053008e-10, -2.03647716e-14, -14151.8724, 7.81868772]
- name: CO2
  composition: {C: 1, O: 2}
  thermo:
    model: NASA7
    temperature-ranges: [200, 1000, 3500]
    data:
    - [2.35677352, 0.00898459677, -7.12356269e-06, 2.45919022e-09, -1.43699548e-13, -48371.9697, 9.90105222]
    - [3.85746029, 0.00441437026, -2.21481404e-06, 5.23490188e-10, -4.72084164e-14, -48759.166, 2.27163806]
- name: HCO
  composition: {H: 1, C: 1, O: 1}
  thermo:
    model: NASA7
    temperature-ranges: [200, 1000, 3500]
    data:
    - [4.22118584, -0.00324392532, 1.37799446e-05, -1.33144093e-08, 4.33768865e-12, 3839.56496, 3.39437243]
    - [2.77217438, 0.00495695526, -2.48445613e-06, 5.89161778e-10, -5.33508711e-14, 4011.91815, 9.79834492]
- name: CH2O
  composition: {H: 2, C: 1, O: 1}
  thermo:
    model: NASA7
    temperature-ranges: [200, 1000, 3500]
    data:
    - [4.79372315, -0.00990833369, 3.73220008e-05, -3.79285261e-08, 1.31772652e-11, -14308.9567, 0.6028129]
    - [1.76069008, 0.00920000082, -4.42258813e-06, 1.00641212e-09, -8.8385564e-14, -13995.8323, 13.656323]
- name: CH2OH
  composition: {C: 1, H: 3, O: 1}
  thermo:
    model: NASA7
    temperature-ranges: [200, 1000, 3500]
    data:
    - [3.86388918, 0.00559672304, 5.93271791e-06, -1.04532012e-08, 4.36967278e-12, -3193.91367, 5.47302243]
    - [3.69266569, 0.00864576797, -3.7510112e-06, 7.87234636e-10, -6.48554201e-14, -3242.50627, 5.81043215]
- name: CH3O
  composition: {C: 1, H: 3, O: 1}
  thermo:
    model: NASA7
    temperature-ranges: [300, 1000, 3000]
    data:
    - [2.106204, 0.007216595, 5.338472e-06, -7.377636e-09, 2.07561e-12, 978.6011, 13.152177]
    - [3.770799, 0.007871497, -2.656384e-06, 3.944431e-10, -2.112616e-14, 127.83252, 2.929575]
- name: CH3OH
  composition: {C: 1, H: 4, O: 1}
  thermo:
    model: NASA7
    temperature-ranges: [200, 1000, 3500]
    data:
    - [5.71539582, -0.0152309129, 6.52441155e-05, -7.10806889e-08, 2.61352698e-11, -25642.7656, -1.50409823]
    - [1.78970791, 0.0140938292, -6.36500835e-06, 1.38171085e-09, -1.1706022e-13, -25374.8747, 14.5023623]
- name: C2H
  composition: {C: 2, H: 1}
  thermo:
    model: NASA7
    temperature-ranges: [200, 1000, 3500]
    data:
    - [2.88965733, 0.0134099611, -2.84769501e-05, 2.94791045e-08, -1.09331511e-11, 66839.3932, 6.22296438]
    - [3.16780652, 0.00475221902, -1.83787077e-06, 3.04190252e-10, -1.7723277e-14, 67121.065, 6.63589475]
- name: C2H2
  composition: {C: 2, H: 2}
  thermo:
    model: NASA7
    temperature-ranges: [200, 1000, 3500]
    data:
    - [0.808681094, 0.0233615629, -3.55171815e-05, 2.80152437e-08, -8.50072974e-12, 26428.9807, 13.9397051]
    - [4.14756964, 0.00596166664, -2.37294852e-06, 4.67412171e-10, -3.61235213e-14, 25935.9992, -1.23028121]
- name: C2H3
  composition: {C: 2, H: 3}
  thermo:
    model: NASA7
    temperature-ranges: [200, 1000, 3500]
    data:
    - [3.21246645, 0.00151479162, 2.59209412e-05, -3.57657847e-08, 1.47150873e-11, 34859.8468, 8.51054025]
    - [3.016724, 0.0103302292, -4.68082349e-06, 1.01763288e-09, -8.62607041e-14, 34612.8739, 7.78732378]
- name: C2H4
  composition: {C: 2, H: 4}
  thermo:
    model: NASA7
    temperature-ranges: [200, 1000, 3500]
    data:
    - [3.95920148, -0.00757052247, 5.70990292e-05, -6.91588753e-08, 2.69884373e-11, 5089.77593, 4.09733096]
    - [2.03611116, 0.0146454151, -6.71077915e-06, 1.47222923e-09, -1.25706061e-13, 4939.88614, 10.3053693]
- name: C2H5
  composition: {C: 2, H: 5}
  thermo:
    model: NASA7
    temperature-ranges: [200, 1000, 3500]
    data:
    - [4.30646568, -0.00418658892, 4.97142807e-05, -5.99126606e-08, 2.30509004e-11, 12841.6265, 4.70720924]
    - [1.95465642, 0.0173972722, -7.98206668e-06, 1.75217689e-09, -1.49641576e-13, 12857.52, 13.4624343]
- name: C2H6
  composition: {C: 2, H: 6}
  thermo:
    model: NASA7
    temperature-ranges: [200, 1000, 3500]
    data:
    - [4.29142492, -0.0055015427, 5.99438288e-05, -7.08466285e-08, 2.68685771e-11, -11522.2055, 2.66682316]
    - [1.0718815, 0.0216852677, -1.00256067e-05, 2.21412001e-09, -1.9000289e-13, -11426.3932, 15.1156107]
- name: HCCO
  composition: {H: 1, C: 2, O: 1}
  thermo:
    model: NASA7
    temperature-ranges: [300, 1000, 4000]
    data:
    - [2.2517214, 0.017655021, -2.3729101e-05, 1.7275759e-08, -5.0664811e-12, 20059.449, 12.490417]
    - [5.6282058, 0.0040853401, -1.5934547e-06, 2.8626052e-10, -1.9407832e-14, 19327.215, -3.9302595]
- name: CH2CO
  composition: {C: 2, H: 2, O: 1}
  thermo:
    model: NASA7
    temperature-ranges: [200, 1000, 3500]
    data:
    - [2.1358363, 0.0181188721, -1.73947474e-05, 9.34397568e-09, -2.01457615e-12, -7042.91804, 12.215648]
    - [4.51129732, 0.00900359745, -4.16939635e-06, 9.23345882e-10, -7.94838201e-14, -7551.05311, 0.632247205]
- name: HCCOH
  composition: {C: 2, O: 1, H: 2}
  thermo:
    model: NASA7
    temperature-ranges: [300, 1000, 5000]
    data:
    - [1.2423733, 0.031072201, -5.0866864e-05, 4.3137131e-08, -1.4014594e-11, 8031.6143, 13.874319]
    - [5.9238291, 0.00679236, -2.5658564e-06, 4.4987841e-10, -2.9940101e-14, 7264.626, -7.6017742]
- name: 'N'
  composition: {'N': 1}
  thermo:
    model: NASA7
    temperature-ranges: [200, 1000, 6000]
    data:
    - [2.5, 0, 0, 0, 0, 56104.637, 4.1939087]
    - [2.4159429, 0.00017489065, -1.1902369e-07, 3.0226245e-11, -2.0360982e-15, 56133.773, 4.6496096]
- name: NH
  composition: {'N': 1, H: 1}
  thermo:
    model: NASA7
    temperature-ranges: [200, 1000, 6000]
    data:
    - [3.4929085, 0.00031179198, -1.4890484e-06, 2.4816442e-09, -1.0356967e-12, 41880.629, 1.8483278]
    - [2.7836928, 0.001329843, -4.2478047e-07, 7.8348501e-11, -5.504447e-15, 42120.848, 5.7407799]
- name: NH2
  composition: {'N': 1, H: 2}
  thermo:
    model: NASA7
    temperature-ranges: [200, 1000, 6000]
    data:
    - [4.2040029, -0.0021061385, 7.1068348e-06, -5.6115197e-09, 1.6440717e-12, 21885.91, -0.14184248]
    - [2.8347421, 0.0032073082, -9.3390804e-07, 1.3702953e-10, -7.9206144e-15, 22171.957, 6.5204163]
- name: NH3
  composition: {'N': 1, H: 3}
  thermo:
    model: NASA7
    temperature-ranges: [200, 1000, 6000]
    data:
    - [4.2860274, -0.004660523, 2.1718513e-05, -2.2808887e-08, 8.2638046e-12, -6741.7285, -0.62537277]
    - [2.6344521, 0.005666256, -1.7278676e-06, 2.3867161e-10, -1.2578786e-14, -6544.6958, 6.5662928]
- name: NNH
  composition: {'N': 2, H: 1}
  thermo:
    model: NASA7
    temperature-ranges: [200, 1000, 6000]
    data:
    - [4.3446927, -0.0048497072, 2.0059459e-05, -2.1726464e-08, 7.9469539e-12, 28791.973, 2.977941]
    - [3.7667544, 0.0028915082, -1.041662e-06, 1.6842594e-10, -1.0091896e-14, 28650.697, 4.4705067]
- name: 'NO'
  composition: {'N': 1, O: 1}
  thermo:
    model: NASA7
    temperature-ranges: [200, 1000, 6000]
    data:
    - [4.2184763, -0.004638976, 1.1041022e-05, -9.3361354e-09, 2.803577e-12, 9844.623, 2.2808464]
    - [3.2606056, 0.0011911043, -4.2917048e-07, 6.9457669e-11, -4.0336099e-15, 9920.9746, 6.3693027]
- name: NO2
  composition: {'N': 1, O: 2}
  thermo:
    model: NASA7
    temperature-ranges: [200, 1000, 6000]
    data:
    - [3.9440312, -0.001585429, 1.6657812e-05, -2.0475426e-08, 7.8350564e-12, 2896.6179, 6.3119917]
    - [4.8847542, 0.0021723956, -8.2806906e-07, 1.574751e-10, -1.0510895e-14, 2316.4983, -0.11741695]
- name: N2O
  composition: {'N': 2, O: 1}
  thermo:
    model: NASA7
    temperature-ranges: [200, 1000, 6000]
    data:
    - [2.2571502, 0.011304728, -1.3671319e-05, 9.6819806e-09, -2.9307182e-12, 8741.7744, 10.757992]
    - [4.8230729, 0.0026270251, -9.5850874e-07, 1.6000712e-10, -9.7752303e-15, 8073.4048, -2.2017207]
- name: HNO
  composition: {H: 1, 'N': 1, O: 1}
  thermo:
    model: NASA7
    temperature-ranges: [200, 1000, 6000]
    data:
    - [4.5334916, -0.0056696171, 1.8473207e-05, -1.7137094e-08, 5.5454573e-12, 11548.297, 1.7498417]
    - [2.9792509, 0.0034944059, -7.8549778e-07, 5.7479594e-11, -1.9335916e-16, 11750.582, 8.6063728]
- name: CN
  composition: {C: 1, 'N': 1}
  thermo:
    model: NASA7
    temperature-ranges: [200, 1000, 6000]
    data:
    - [3.6129351, -0.00095551327, 2.1442977e-06, -3.1516323e-10, -4.6430356e-13, 51708.34, 3.9804995]
    - [3.7459805, 4.3450775e-05, 2.9705984e-07, -6.8651806e-11, 4.4134173e-15, 51536.188, 2.7867601]
- name: HCN
  composition: {H: 1, C: 1, 'N': 1}
  thermo:
    model: NASA7
    temperature-ranges: [200, 1000, 6000]
    data:
    - [2.2589886, 0.01005117, -1.3351763e-05, 1.0092349e-08, -3.0089028e-12, 14712.633, 8.9164419]
    - [3.8022392, 0.0031464228, -1.0632185e-06, 1.6619757e-10, -9.799757e-15, 14407.292, 1.5754601]
- name: H2CN
  composition: {H: 2, C: 1, 'N': 1}
  thermo:
    model: NASA7
    temperature-ranges: [300, 1000, 4000]
    data:
    - [2.851661, 0.0056952331, 1.07114e-06, -1.622612e-09, -2.3511081e-13, 28637.82, 8.9927511]
    - [5.209703, 0.0029692911, -2.8555891e-07, -1.63555e-10, 3.0432589e-14, 27677.109, -4.444478]
- name: HCNN
  composition: {C: 1, 'N': 2, H: 1}
  thermo:
    model: NASA7
    temperature-ranges: [300, 1000, 5000]
    data:
    - [2.5243194, 0.015960619, -1.8816354e-05, 1.212554e-08, -3.2357378e-12, 54261.984, 11.67587]
    - [5.8946362, 0.0039895959, -1.598238e-06, 2.9249395e-10, -2.0094686e-14, 53452.941, -5.1030502]
- name: HCNO
  composition: {H: 1, 'N': 1, C: 1, O: 1}
  thermo:
    model: NASA7
    temperature-ranges: [300, 1382, 5000]
    data:
    - [2.64727989, 0.0127505342, -1.04794236e-05, 4.41432836e-09, -7.57521466e-13, 19299.0252, 10.7332972]
    - [6.59860456, 0.00302778626, -1.07704346e-06, 1.71666528e-10, -1.01439391e-14, 17966.1339, -10.3306599]
- name: HOCN
  composition: {H: 1, 'N': 1, C: 1, O: 1}
  thermo:
    model: NASA7
    temperature-ranges: [300, 1368, 5000]
    data:
    - [3.78604952, 0.00688667922, -3.21487864e-06, 5.17195767e-10, 1.19360788e-14, -2826.984, 5.63292162]
    - [5.89784885, 0.00316789393, -1.11801064e-06, 1.77243144e-10, -1.04339177e-14, -3706.53331, -6.18167825]
- name: HNCO
  composition: {H: 1, 'N': 1, C: 1, O: 1}
  thermo:
    model: NASA7
    temperature-ranges: [300, 1478, 5000]
    data:
    - [3.63096317, 0.00730282357, -2.28050003e-06, -6.61271298e-10, 3.62235752e-13, -15587.3636, 6.19457727]
    - [6.22395134, 0.00317864004, -1.09378755e-06, 1.70735163e-10, -9.95021955e-15, -16659.9344, -8.38224741]
- name: NCO
  composition: {'N': 1, C: 1, O: 1}
  thermo:
    model: NASA7
    temperature-ranges: [200, 1000, 6000]
    data:
    - [2.8269308, 0.0088051688, -8.3866134e-06, 4.8016964e-09, -1.3313595e-12, 14682.477, 9.5504646]
    - [5.1521845, 0.0023051761, -8.8033153e-07, 1.4789098e-10, -9.0977996e-15, 14004.123, -2.544266]
- name: N2
  composition: {'N': 2}
  thermo:
    model: NASA7
    temperature-ranges: [300, 1000, 5000]
    data:
    - [3.298677, 0.0014082404, -3.963222e-06, 5.641515e-09, -2.444854e-12, -1020.8999, 3.950372]
    - [2.92664, 0.0014879768, -5.68476e-07, 1.0097038e-10, -6.753351e-15, -922.7977, 5.980528]
- name: AR
  composition: {Ar: 1}
  thermo:
    model: NASA7
    temperature-ranges: [300, 1000, 5000]
    data:
    - [2.5, 0, 0, 0, 0, -745.375, 4.366]
    - [2.5, 0, 0, 0, 0, -745.375, 4.366]
- name: C3H7
  composition: {C: 3, H: 7}
  thermo:
    model: NASA7
    temperature-ranges: [300, 1000, 5000]
    data:
    - [1.0515518, 0.02599198, 2.380054e-06, -1.9609569e-08, 9.373247e-12, 10631.863, 21.122559]
    - [7.7026987, 0.016044203, -5.283322e-06, 7.629859e-10, -3.9392284e-14, 8298.4336, -15.48018]
- name: C3H8
  composition: {C: 3, H: 8}
  thermo:
    model: NASA7
    temperature-ranges: [300, 1000, 5000]
    data:
    - [0.93355381, 0.026424579, 6.1059727e-06, -2.1977499e-08, 9.5149253e-12, -13958.52, 19.201691]
    - [7.5341368, 0.018872239, -6.2718491e-06, 9.1475649e-10, -4.7838069e-14, -16467.516, -17.892349]
- name: CH2CHO
  composition: {O: 1, H: 3, C: 2}
  thermo:
    model: NASA7
    temperature-ranges: [300, 1000, 5000]
    data:
    - [3.409062, 0.010738574, 1.891492e-06, -7.158583e-09, 2.867385e-12, 1521.4766, 9.55829]
    - [5.97567, 0.008130591, -2.743624e-06, 4.070304e-10, -2.176017e-14, 490.3218, -5.045251]
- name: CH3CHO
  composition: {C: 2, H: 4, O: 1}
  thermo:
    model: NASA7
    temperature-ranges: [200, 1000, 6000]
    data:
    - [4.7294595, -0.0031932858, 4.7534921e-05, -5.7458611e-08, 2.1931112e-11, -21572.878, 4.1030159]
    - [5.4041108, 0.011723059, -4.2263137e-06, 6.8372451e-10, -4.0984863e-14, -22593.122, -3.4807917]

reactions:
- equation: 2 O + M <=> O2 + M
  type: three-body
  rate-constant: {A: 1.2e+17, b: -1, Ea: 0}
  efficiencies: {H2: 2.4, H2O: 15.4, CH4: 2, CO: 1.75, CO2: 3.6, C2H6: 3, AR: 0.83}
- equation: O + H + M <=> OH + M
  type: three-body
  rate-constant: {A: 5.0e+17, b: -1, Ea: 0}
  efficiencies: {H2: 2, H2O: 6, CH4: 2, CO: 1.5, CO2: 2, C2H6: 3, AR: 0.7}
- {equation: O + H2 <=> H + OH, rate-constant: {A: 38700, b: 2.7, Ea: 6260}}
- {equation: O + HO2 <=> OH + O2, rate-constant: {A: 2.0e+13, b: 0, Ea: 0}}
- {equation: O + H2O2 <=> OH + HO2, rate-constant: {A: 9.63e+06, b: 2, Ea: 4000}}
- {equation: O + CH <=> H + CO, rate-constant: {A: 5.7e+13, b: 0, Ea: 0}}
- {equation: O + CH2 <=> H + HCO, rate-constant: {A: 8.0e+13, b: 0, Ea: 0}}
- {equation: O + CH2(S) <=> H2 + CO, rate-constant: {A: 1.5e+13, b: 0, Ea: 0}}
- {equation: O + CH2(S) <=> H + HCO, rate-constant: {A: 1.5e+13, b: 0, Ea: 0}}
- {equation: O + CH3 <=> H + CH2O, rate-constant: {A: 5.06e+13, b: 0, Ea: 0}}
- {equation: O + CH4 <=> OH + CH3, rate-constant: {A: 1.02e+09, b: 1.5, Ea: 8600}}
- equation: O + CO (+M) <=> CO2 (+M)
  type: falloff
  low-P-rate-constant: {A: 6.02e+14, b: 0, Ea: 3000}
  high-P-rate-constant: {A: 1.8e+10, b: 0, Ea: 2385}
  efficiencies: {H2: 2, O2: 6, H2O: 6, CH4: 2, CO: 1.5, CO2: 3.5, C2H6: 3, AR: 0.5}
- {equation: O + HCO <=> OH + CO, rate-constant: {A: 3.0e+13, b: 0, Ea: 0}}
- {equation: O + HCO <=> H + CO2, rate-constant: {A: 3.0e+13, b: 0, Ea: 0}}
- {equation: O + CH2O <=> OH + HCO, rate-constant: {A: 3.9e+13, b: 0, Ea: 3540}}
- {equation: O + CH2OH <=> OH + CH2O, rate-constant: {A: 1.0e+13, b: 0, Ea: 0}}
- {equation: O + CH3O <=> OH + CH2O, rate-constant: {A: 1.0e+13, b: 0, Ea: 0}}
- {equation: O + CH3OH <=> OH + CH2OH, rate-constant: {A: 388000, b: 2.5, Ea: 3100}}
- {equation: O + CH3OH <=> OH + CH3O, rate-constant: {A: 130000, b: 2.5, Ea: 5000}}
- {equation: O + C2H <=> CH + CO, rate-constant: {A: 5.0e+13, b: 0, Ea: 0}}
- {equation: O + C2H2 <=> H + HCCO, rate-constant: {A: 1.35e+07, b: 2, Ea: 1900}}
- {equation: O + C2H2 <=> OH + C2H, rate-constant: {A: 4.6e+19, b: -1.41, Ea: 28950}}
- {equation: O + C2H2 <=> CO + CH2, rate-constant: {A: 6.94e+06, b: 2, Ea: 1900}}
- {equation: O + C2H3 <=> H + CH2CO, rate-constant: {A: 3.0e+13, b: 0, Ea: 0}}
- {equation: O + C2H4 <=> CH3 + HCO, rate-constant: {A: 1.25e+07, b: 1.83, Ea: 220}}
- {equation: O + C2H5 <=> CH3 + CH2O, rate-constant: {A: 2.24e+13, b: 0, Ea: 0}}
- {equation: O + C2H6 <=> OH + C2H5, rate-constant: {A: 8.98e+07, b: 1.92, Ea: 5690}}
- {equation: O + HCCO <=> H + 2 CO, rate-constant: {A: 1.0e+14, b: 0, Ea: 0}}
- {equation: O + CH2CO <=> OH + HCCO, rate-constant: {A: 1.0e+13, b: 0, Ea: 8000}}
- {equation: O + CH2CO <=> CH2 + CO2, rate-constant: {A: 1.75e+12, b: 0, Ea: 1350}}
- {equation: O2 + CO <=> O + CO2, rate-constant: {A: 2.5e+12, b: 0, Ea: 47800}}
- {equation: O2 + CH2O <=> HO2 + HCO, rate-constant: {A: 1.0e+14, b: 0, Ea: 40000}}
- equation: H + O2 + M <=> HO2 + M
  type: three-body
  rate-constant: {A: 2.8e+18, b: -0.86, Ea: 0}
  efficiencies: {O2: 0, H2O: 0, CO: 0.75, CO2: 1.5, C2H6: 1.5, N2: 0, AR: 0}
- {equation: H + 2 O2 <=> HO2 + O2, rate-constant: {A: 2.08e+19, b: -1.24, Ea: 0}}
- {equation: H + O2 + H2O <=> HO2 + H2O, rate-constant: {A: 1.126e+19, b: -0.76, Ea: 0}}
- {equation: H + O2 + N2 <=> HO2 + N2, rate-constant: {A: 2.6e+19, b: -1.24, Ea: 0}}
- {equation: H + O2 + AR <=> HO2 + AR, rate-constant: {A: 7.0e+17, b: -0.8, Ea: 0}}
- {equation: H + O2 <=> O + OH, rate-constant: {A: 2.65e+16, b: -0.6707, Ea: 17041}}
- equation: 2 H + M <=> H2 + M
  type: three-body
  rate-constant: {A: 1.0e+18, b: -1, Ea: 0}
  efficiencies: {H2: 0, H2O: 0, CH4: 2, CO2: 0, C2H6: 3, AR: 0.63}
- {equation: 2 H + H2 <=> 2 H2, rate-constant: {A: 9.0e+16, b: -0.6, Ea: 0}}
- {equation: 2 H + H2O <=> H2 + H2O, rate-constant: {A: 6.0e+19, b: -1.25, Ea: 0}}
- {equation: 2 H + CO2 <=> H2 + CO2, rate-constant: {A: 5.5e+20, b: -2, Ea: 0}}
- equation: H + OH + M <=> H2O + M
  type: three-body
  rate-constant: {A: 2.2e+22, b: -2, Ea: 0}
  efficiencies: {H2: 0.73, H2O: 3.65, CH4: 2, C2H6: 3, AR: 0.38}
- {equation: H + HO2 <=> O + H2O, rate-constant: {A: 3.97e+12, b: 0, Ea: 671}}
- {equation: H + HO2 <=> O2 + H2, rate-constant: {A: 4.48e+13, b: 0, Ea: 1068}}
- {equation: H + HO2 <=> 2 OH, rate-constant: {A: 8.4e+13, b: 0, Ea: 635}}
- {equation: H + H2O2 <=> HO2 + H2, rate-constant: {A: 1.21e+07, b: 2, Ea: 5200}}
- {equation: H + H2O2 <=> OH + H2O, rate-constant: {A: 1.0e+13, b: 0, Ea: 3600}}
- {equation: H + CH <=> C + H2, rate-constant: {A: 1.65e+14, b: 0, Ea: 0}}
- equation: H + CH2 (+M) <=> CH3 (+M)
  type: falloff
  low-P-rate-constant: {A: 1.04e+26, b: -2.76, Ea: 1600}
  high-P-rate-constant: {A: 6.0e+14, b: 0, Ea: 0}
  Troe: {A: 0.562, T3: 91, T1: 5836, T2: 8552}
  efficiencies: {H2: 2, H2O: 6, CH4: 2, CO: 1.5, CO2: 2, C2H6: 3, AR: 0.7}
- {equation: H + CH2(S) <=> CH + H2, rate-constant: {A: 3.0e+13, b: 0, Ea: 0}}
- equation: H + CH3 (+M) <=> CH4 (+M)
  type: falloff
  low-P-rate-constant: {A: 2.62e+33, b: -4.76, Ea: 2440}
  high-P-rate-constant: {A: 1.39e+16, b: -0.534, Ea: 536}
  Troe: {A: 0.783, T3: 74, T1: 2941, T2: 6964}
  efficiencies: {H2: 2, H2O: 6, CH4: 3, CO: 1.5, CO2: 2, C2H6: 3, AR: 0.7}
- {equation: H + CH4 <=> CH3 + H2, rate-constant: {A: 6.6e+08, b: 1.62, Ea: 10840}}
- equation: H + HCO (+M) <=> CH2O (+M)
  type: falloff
  low-P-rate-constant: {A: 2.47e+24, b: -2.57, Ea: 425}
  high-P-rate-constant: {A: 1.09e+12, b: 0.48, Ea: -260}
  Troe: {A: 0.7824, T3: 271, T1: 2755, T2: 6570}
  efficiencies: {H2: 2, H2O: 6, CH4: 2, CO: 1.5, CO2: 2, C2H6: 3, AR: 0.7}
- {equation: H + HCO <=> H2 + CO, rate-constant: {A: 7.34e+13, b: 0, Ea: 0}}
- equation: H + CH2O (+M) <=> CH2OH (+M)
  type: falloff
  low-P-rate-constant: {A: 1.27e+32, b: -4.82, Ea: 6530}
  high-P-rate-constant: {A: 5.4e+11, b: 0.454, Ea: 3600}
  Troe: {A: 0.7187, T3: 103, T1: 1291, T2: 4160}
  efficiencies: {H2: 2, H2O: 6, CH4: 2, CO: 1.5, CO2: 2, C2H6: 3}
- equation: H + CH2O (+M) <=> CH3O (+M)
  type: falloff
  low-P-rate-constant: {A: 2.2e+30, b: -4.8, Ea: 5560}
  high-P-rate-constant: {A: 5.4e+11, b: 0.454, Ea: 2600}
  Troe: {A: 0.758, T3: 94, T1: 1555, T2: 4200}
  efficiencies: {H2: 2, H2O: 6, CH4: 2, CO: 1.5, CO2: 2, C2H6: 3}
- {equation: H + CH2O <=> HCO + H2, rate-constant: {A: 5.74e+07, b: 1.9, Ea: 2742}}
- equation: H + CH2OH (+M) <=> CH3OH (+M)
  type: falloff
  low-P-rate-constant: {A: 4.36e+31, b: -4.65, Ea: 5080}
  high-P-rate-constant: {A: 1.055e+12, b: 0.5, Ea: 86}
  Troe: {A: 0.6, T3: 100, T1: 90000, T2: 10000}
  efficiencies: {H2: 2, H2O: 6, CH4: 2, CO: 1.5, CO2: 2, C2H6: 3}
- {equation: H + CH2OH <=> H2 + CH2O, rate-constant: {A: 2.0e+13, b: 0, Ea: 0}}
- {equation: H + CH2OH <=> OH + CH3, rate-constant: {A: 1.65e+11, b: 0.65, Ea: -284}}
- {equation: H + CH2OH <=> CH2(S) + H2O, rate-constant: {A: 3.28e+13, b: -0.09, Ea: 610}}
- equation: H + CH3O (+M) <=> CH3OH (+M)
  type: falloff
  low-P-rate-constant: {A: 4.66e+41, b: -7.44, Ea: 14080}
  high-P-rate-constant: {A: 2.43e+12, b: 0.515, Ea: 50}
  Troe: {A: 0.7, T3: 100, T1: 90000, T2: 10000}
  efficiencies: {H2: 2, H2O: 6, CH4: 2, CO: 1.5, CO2: 2, C2H6: 3}
- {equation: H + CH3O <=> H + CH2OH, rate-constant: {A: 4.15e+07, b: 1.63, Ea: 1924}}
- {equation: H + CH3O <=> H2 + CH2O, rate-constant: {A: 2.0e+13, b: 0, Ea: 0}}
- {equation: H + CH3O <=> OH + CH3, rate-constant: {A: 1.5e+12, b: 0.5, Ea: -110}}
- {equation: H + CH3O <=> CH2(S) + H2O, rate-constant: {A: 2.62e+14, b: -0.23, Ea: 1070}}
- {equation: H + CH3OH <=> CH2OH + H2, rate-constant: {A: 1.7e+07, b: 2.1, Ea: 4870}}
- {equation: H + CH3OH <=> CH3O + H2, rate-constant: {A: 4.2e+06, b: 2.1, Ea: 4870}}
- equation: H + C2H (+M) <=> C2H2 (+M)
  type: falloff
  low-P-rate-constant: {A: 3.75e+33, b: -4.8, Ea: 1900}
  high-P-rate-constant: {A: 1.0e+17, b: -1, Ea: 0}
  Troe: {A: 0.6464, T3: 132, T1: 1315, T2: 5566}
  efficiencies: {H2: 2, H2O: 6, CH4: 2, CO: 1.5, CO2: 2, C2H6: 3, AR: 0.7}
- equation: H + C2H2 (+M) <=> C2H3 (+M)
  type: falloff
  low-P-rate-constant: {A: 3.8e+40, b: -7.27, Ea: 7220}
  high-P-rate-constant: {A: 5.6e+12, b: 0, Ea: 2400}
  Troe: {A: 0.7507, T3: 98.5, T1: 1302, T2: 4167}
  efficiencies: {H2: 2, H2O: 6, CH4: 2, CO: 1.5, CO2: 2, C2H6: 3, AR: 0.7}
- equation: H + C2H3 (+M) <=> C2H4 (+M)
  type: falloff
  low-P-rate-constant: {A: 1.4e+30, b: -3.86, Ea: 3320}
  high-P-rate-constant: {A: 6.08e+12, b: 0.27, Ea: 280}
  Troe: {A: 0.782, T3: 207.5, T1: 2663, T2: 6095}
  efficiencies: {H2: 2, H2O: 6, CH4: 2, CO: 1.5, CO2: 2, C2H6: 3, AR: 0.7}
- {equation: H + C2H3 <=> H2 + C2H2, rate-constant: {A: 3.0e+13, b: 0, Ea: 0}}
- equation: H + C2H4 (+M) <=> C2H5 (+M)
  type: falloff
  low-P-rate-constant: {A: 6.0e+41, b: -7.62, Ea: 6970}
  high-P-rate-constant: {A: 5.4e+11, b: 0.454, Ea: 1820}
  Troe: {A: 0.9753, T3: 210, T1: 984, T2: 4374}
  efficiencies: {H2: 2, H2O: 6, CH4: 2, CO: 1.5, CO2: 2, C2H6: 3, AR: 0.7}
- {equation: H + C2H4 <=> C2H3 + H2, rate-constant: {A: 1.325e+06, b: 2.53, Ea: 12240}}
- equation: H + C2H5 (+M) <=> C2H6 (+M)
  type: falloff
  low-P-rate-constant: {A: 1.99e+41, b: -7.08, Ea: 6685}
  high-P-rate-constant: {A: 5.21e+17, b: -0.99, Ea: 1580}
  Troe: {A: 0.8422, T3: 125, T1: 2219, T2: 6882}
  efficiencies: {H2: 2, H2O: 6, CH4: 2, CO: 1.5, CO2: 2, C2H6: 3, AR: 0.7}
- {equation: H + C2H5 <=> H2 + C2H4, rate-constant: {A: 2.0e+12, b: 0, Ea: 0}}
- {equation: H + C2H6 <=> C2H5 + H2, rate-constant: {A: 1.15e+08, b: 1.9, Ea: 7530}}
- {equation: H + HCCO <=> CH2(S) + CO, rate-constant: {A: 1.0e+14, b: 0, Ea: 0}}
- {equation: H + CH2CO <=> HCCO + H2, rate-constant: {A: 5.0e+13, b: 0, Ea: 8000}}
- {equation: H + CH2CO <=> CH3 + CO, rate-constant: {A: 1.13e+13, b: 0, Ea: 3428}}
- {equation: H + HCCOH <=> H + CH2CO, rate-constant: {A: 1.0e+13, b: 0, Ea: 0}}
- equation: H2 + CO (+M) <=> CH2O (+M)
  type: falloff
  low-P-rate-constant: {A: 5.07e+27, b: -3.42, Ea: 84350}
  high-P-rate-constant: {A: 4.3e+07, b: 1.5, Ea: 79600}
  Troe: {A: 0.932, T3: 197, T1: 1540, T2: 10300}
  efficiencies: {H2: 2, H2O: 6, CH4: 2, CO: 1.5, CO2: 2, C2H6: 3, AR: 0.7}
- {equation: OH + H2 <=> H + H2O, rate-constant: {A: 2.16e+08, b: 1.51, Ea: 3430}}
- equation: 2 OH (+M) <=> H2O2 (+M)
  type: falloff
  low-P-rate-constant: {A: 2.3e+18, b: -0.9, Ea: -1700}
  high-P-rate-constant: {A: 7.4e+13, b: -0.37, Ea: 0}
  Troe: {A: 0.7346, T3: 94, T1: 1756, T2: 5182}
  efficiencies: {H2: 2, H2O: 6, CH4: 2, CO: 1.5, CO2: 2, C2H6: 3, AR: 0.7}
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
- {equation: OH + C <=> H + CO, rate-constant: {A: 5.0e+13, b: 0, Ea: 0}}
- {equation: OH + CH <=> H + HCO, rate-constant: {A: 3.0e+13, b: 0, Ea: 0}}
- {equation: OH + CH2 <=> H + CH2O, rate-constant: {A: 2.0e+13, b: 0, Ea: 0}}
- {equation: OH + CH2 <=> CH + H2O, rate-constant: {A: 1.13e+07, b: 2, Ea: 3000}}
- {equation: OH + CH2(S) <=> H + CH2O, rate-constant: {A: 3.0e+13, b: 0, Ea: 0}}
- equation: OH + CH3 (+M) <=> CH3OH (+M)
  type: falloff
  low-P-rate-constant: {A: 4.0e+36, b: -5.92, Ea: 3140}
  high-P-rate-constant: {A: 2.79e+18, b: -1.43, Ea: 1330}
  Troe: {A: 0.412, T3: 195, T1: 5900, T2: 6394}
  efficiencies: {H2: 2, H2O: 6, CH4: 2, CO: 1.5, CO2: 2, C2H6: 3}
- {equation: OH + CH3 <=> CH2 + H2O, rate-constant: {A: 5.6e+07, b: 1.6, Ea: 5420}}
- {equation: OH + CH3 <=> CH2(S) + H2O, rate-constant: {A: 6.44e+17, b: -1.34, Ea: 1417}}
- {equation: OH + CH4 <=> CH3 + H2O, rate-constant: {A: 1.0e+08, b: 1.6, Ea: 3120}}
- {equation: OH + CO <=> H + CO2, rate-constant: {A: 4.76e+07, b: 1.228, Ea: 70}}
- {equation: OH + HCO <=> H2O + CO, rate-constant: {A: 5.0e+13, b: 0, Ea: 0}}
- {equation: OH + CH2O <=> HCO + H2O, rate-constant: {A: 3.43e+09, b: 1.18, Ea: -447}}
- {equation: OH + CH2OH <=> H2O + CH2O, rate-constant: {A: 5.0e+12, b: 0, Ea: 0}}
- {equation: OH + CH3O <=> H2O + CH2O, rate-constant: {A: 5.0e+12, b: 0, Ea: 0}}
- {equation: OH + CH3OH <=> CH2OH + H2O, rate-constant: {A: 1.44e+06, b: 2, Ea: -840}}
- {equation: OH + CH3OH <=> CH3O + H2O, rate-constant: {A: 6.3e+06, b: 2, Ea: 1500}}
- {equation: OH + C2H <=> H + HCCO, rate-constant: {A: 2.0e+13, b: 0, Ea: 0}}
- {equation: OH + C2H2 <=> H + CH2CO, rate-constant: {A: 0.000218, b: 4.5, Ea: -1000}}
- {equation: OH + C2H2 <=> H + HCCOH, rate-constant: {A: 504000, b: 2.3, Ea: 13500}}
- {equation: OH + C2H2 <=> C2H + H2O, rate-constant: {A: 3.37e+07, b: 2, Ea: 14000}}
- {equation: OH + C2H2 <=> CH3 + CO, rate-constant: {A: 0.000483, b: 4, Ea: -2000}}
- {equation: OH + C2H3 <=> H2O + C2H2, rate-constant: {A: 5.0e+12, b: 0, Ea: 0}}
- {equation: OH + C2H4 <=> C2H3 + H2O, rate-constant: {A: 3.6e+06, b: 2, Ea: 2500}}
- {equation: OH + C2H6 <=> C2H5 + H2O, rate-constant: {A: 3.54e+06, b: 2.12, Ea: 870}}
- {equation: OH + CH2CO <=> HCCO + H2O, rate-constant: {A: 7.5e+12, b: 0, Ea: 2000}}
- equation: 2 HO2 <=> O2 + H2O2
  duplicate: true
  rate-constant: {A: 1.3e+11, b: 0, Ea: -1630}
- equation: 2 HO2 <=> O2 + H2O2
  duplicate: true
  rate-constant: {A: 4.2e+14, b: 0, Ea: 12000}
- {equation: HO2 + CH2 <=> OH + CH2O, rate-constant: {A: 2.0e+13, b: 0, Ea: 0}}
- {equation: HO2 + CH3 <=> O2 + CH4, rate-constant: {A: 1.0e+12, b: 0, Ea: 0}}
- {equation: HO2 + CH3 <=> OH + CH3O, rate-constant: {A: 3.78e+13, b: 0, Ea: 0}}
- {equation: HO2 + CO <=> OH + CO2, rate-constant: {A: 1.5e+14, b: 0, Ea: 23600}}
- {equation: HO2 + CH2O <=> HCO + H2O2, rate-constant: {A: 5.6e+06, b: 2, Ea: 12000}}
- {equation: C + O2 <=> O + CO, rate-constant: {A: 5.8e+13, b: 0, Ea: 576}}
- {equation: C + CH2 <=> H + C2H, rate-constant: {A: 5.0e+13, b: 0, Ea: 0}}
- {equation: C + CH3 <=> H + C2H2, rate-constant: {A: 5.0e+13, b: 0, Ea: 0}}
- {equation: CH + O2 <=> O + HCO, rate-constant: {A: 6.71e+13, b: 0, Ea: 0}}
- {equation: CH + H2 <=> H + CH2, rate-constant: {A: 1.08e+14, b: 0, Ea: 3110}}
- {equation: CH + H2O <=> H + CH2O, rate-constant: {A: 5.71e+12, b: 0, Ea: -755}}
- {equation: CH + CH2 <=> H + C2H2, rate-constant: {A: 4.0e+13, b: 0, Ea: 0}}
- {equation: CH + CH3 <=> H + C2H3, rate-constant: {A: 3.0e+13, b: 0, Ea: 0}}
- {equation: CH + CH4 <=> H + C2H4, rate-constant: {A: 6.0e+13, b: 0, Ea: 0}}
- equation: CH + CO (+M) <=> HCCO (+M)
  type: falloff
  low-P-rate-constant: {A: 2.69e+28, b: -3.74, Ea: 1936}
  high-P-rate-constant: {A: 5.0e+13, b: 0, Ea: 0}
  Troe: {A: 0.5757, T3: 237, T1: 1652, T2: 5069}
  efficiencies: {H2: 2, H2O: 6, CH4: 2, CO: 1.5, CO2: 2, C2H6: 3, AR: 0.7}
- {equation: CH + CO2 <=> HCO + CO, rate-constant: {A: 1.9e+14, b: 0, Ea: 15792}}
- {equation: CH + CH2O <=> H + CH2CO, rate-constant: {A: 9.46e+13, b: 0, Ea: -515}}
- {equation: CH + HCCO <=> CO + C2H2, rate-constant: {A: 5.0e+13, b: 0, Ea: 0}}
- {equation: CH2 + O2 => OH + H + CO, rate-constant: {A: 5.0e+12, b: 0, Ea: 1500}}
- {equation: CH2 + H2 <=> H + CH3, rate-constant: {A: 500000, b: 2, Ea: 7230}}
- {equation: 2 CH2 <=> H2 + C2H2, rate-constant: {A: 1.6e+15, b: 0, Ea: 11944}}
- {equation: CH2 + CH3 <=> H + C2H4, rate-constant: {A: 4.0e+13, b: 0, Ea: 0}}
- {equation: CH2 + CH4 <=> 2 CH3, rate-constant: {A: 2.46e+06, b: 2, Ea: 8270}}
- equation: CH2 + CO (+M) <=> CH2CO (+M)
  type: falloff
  low-P-rate-constant: {A: 2.69e+33, b: -5.11, Ea: 7095}
  high-P-rate-constant: {A: 8.1e+11, b: 0.5, Ea: 4510}
  Troe: {A: 0.5907, T3: 275, T1: 1226, T2: 5185}
  efficiencies: {H2: 2, H2O: 6, CH4: 2, CO: 1.5, CO2: 2, C2H6: 3, AR: 0.7}
- {equation: CH2 + HCCO <=> C2H3 + CO, rate-constant: {A: 3.0e+13, b: 0, Ea: 0}}
- {equation: CH2(S) + N2 <=> CH2 + N2, rate-constant: {A: 1.5e+13, b: 0, Ea: 600}}
- {equation: CH2(S) + AR <=> CH2 + AR, rate-constant: {A: 9.0e+12, b: 0, Ea: 600}}
- {equation: CH2(S) + O2 <=> H + OH + CO, rate-constant: {A: 2.8e+13, b: 0, Ea: 0}}
- {equation: CH2(S) + O2 <=> CO + H2O, rate-constant: {A: 1.2e+13, b: 0, Ea: 0}}
- {equation: CH2(S) + H2 <=> CH3 + H, rate-constant: {A: 7.0e+13, b: 0, Ea: 0}}
- equation: CH2(S) + H2O (+M) <=> CH3OH (+M)
  type: falloff
  low-P-rate-constant: {A: 1.88e+38, b: -6.36, Ea: 5040}
  high-P-rate-constant: {A: 4.82e+17, b: -1.16, Ea: 1145}
  Troe: {A: 0.6027, T3: 208, T1: 3922, T2: 10180}
  efficiencies: {H2: 2, H2O: 6, CH4: 2, CO: 1.5, CO2: 2, C2H6: 3}
- {equation: CH2(S) + H2O <=> CH2 + H2O, rate-constant: {A: 3.0e+13, b: 0, Ea: 0}}
- {equation: CH2(S) + CH3 <=> H + C2H4, rate-constant: {A: 1.2e+13, b: 0, Ea: -570}}
- {equation: CH2(S) + CH4 <=> 2 CH3, rate-constant: {A: 1.6e+13, b: 0, Ea: -570}}
- {equation: CH2(S) + CO <=> CH2 + CO, rate-constant: {A: 9.0e+12, b: 0, Ea: 0}}
- {equation: CH2(S) + CO2 <=> CH2 + CO2, rate-constant: {A: 7.0e+12, b: 0, Ea: 0}}
- {equation: CH2(S) + CO2 <=> CO + CH2O, rate-constant: {A: 1.4e+13, b: 0, Ea: 0}}
- {equation: CH2(S) + C2H6 <=> CH3 + C2H5, rate-constant: {A: 4.0e+13, b: 0, Ea: -550}}
- {equation: CH3 + O2 <=> O + CH3O, rate-constant: {A: 3.56e+13, b: 0, Ea: 30480}}
- {equation: CH3 + O2 <=> OH + CH2O, rate-constant: {A: 2.31e+12, b: 0, Ea: 20315}}
- {equation: CH3 + H2O2 <=> HO2 + CH4, rate-constant: {A: 24500, b: 2.47, Ea: 5180}}
- equation: 2 CH3 (+M) <=> C2H6 (+M)
  type: falloff
  low-P-rate-constant: {A: 3.4e+41, b: -7.03, Ea: 2762}
  high-P-rate-constant: {A: 6.77e+16, b: -1.18, Ea: 654}
  Troe: {A: 0.619, T3: 73.2, T1: 1180, T2: 9999}
  efficiencies: {H2: 2, H2O: 6, CH4: 2, CO: 1.5, CO2: 2, C2H6: 3, AR: 0.7}
- {equation: 2 CH3 <=> H + C2H5, rate-constant: {A: 6.84e+12, b: 0.1, Ea: 10600}}
- {equation: CH3 + HCO <=> CH4 + CO, rate-constant: {A: 2.648e+13, b: 0, Ea: 0}}
- {equation: CH3 + CH2O <=> HCO + CH4, rate-constant: {A: 3320, b: 2.81, Ea: 5860}}
- {equation: CH3 + CH3OH <=> CH2OH + CH4, rate-constant: {A: 3.0e+07, b: 1.5, Ea: 9940}}
- {equation: CH3 + CH3OH <=> CH3O + CH4, rate-constant: {A: 1.0e+07, b: 1.5, Ea: 9940}}
- {equation: CH3 + C2H4 <=> C2H3 + CH4, rate-constant: {A: 227000, b: 2, Ea: 9200}}
- {equation: CH3 + C2H6 <=> C2H5 + CH4, rate-constant: {A: 6.14e+06, b: 1.74, Ea: 10450}}
- {equation: HCO + H2O <=> H + CO + H2O, rate-constant: {A: 1.5e+18, b: -1, Ea: 17000}}
- equation: HCO + M <=> H + CO + M
  type: three-body
  rate-constant: {A: 1.87e+17, b: -1, Ea: 17000}
  efficiencies: {H2: 2, H2O: 0, CH4: 2, CO: 1.5, CO2: 2, C2H6: 3}
- {equation: HCO + O2 <=> HO2 + CO, rate-constant: {A: 1.345e+13, b: 0, Ea: 400}}
- {equation: CH2OH + O2 <=> HO2 + CH2O, rate-constant: {A: 1.8e+13, b: 0, Ea: 900}}
- {equation: CH3O + O2 <=> HO2 + CH2O, rate-constant: {A: 4.28e-13, b: 7.6, Ea: -3530}}
- {equation: C2H + O2 <=> HCO + CO, rate-constant: {A: 1.0e+13, b: 0, Ea: -755}}
- {equation: C2H + H2 <=> H + C2H2, rate-constant: {A: 5.68e+10, b: 0.9, Ea: 1993}}
- {equation: C2H3 + O2 <=> HCO + CH2O, rate-constant: {A: 4.58e+16, b: -1.39, Ea: 1015}}
- equation: C2H4 (+M) <=> H2 + C2H2 (+M)
  type: falloff
  low-P-rate-constant: {A: 1.58e+51, b: -9.3, Ea: 97800}
  high-P-rate-constant: {A: 8.0e+12, b: 0.44, Ea: 86770}
  Troe: {A: 0.7345, T3: 180, T1: 1035, T2: 5417}
  efficiencies: {H2: 2, H2O: 6, CH4: 2, CO: 1.5, CO2: 2, C2H6: 3, AR: 0.7}
- {equation: C2H5 + O2 <=> HO2 + C2H4, rate-constant: {A: 8.4e+11, b: 0, Ea: 3875}}
- {equation: HCCO + O2 <=> OH + 2 CO, rate-constant: {A: 3.2e+12, b: 0, Ea: 854}}
- {equation: 2 HCCO <=> 2 CO + C2H2, rate-constant: {A: 1.0e+13, b: 0, Ea: 0}}
- {equation: N + NO <=> N2 + O, rate-constant: {A: 2.7e+13, b: 0, Ea: 355}}
- {equation: N + O2 <=> NO + O, rate-constant: {A: 9.0e+09, b: 1, Ea: 6500}}
- {equation: N + OH <=> NO + H, rate-constant: {A: 3.36e+13, b: 0, Ea: 385}}
- {equation: N2O + O <=> N2 + O2, rate-constant: {A: 1.4e+12, b: 0, Ea: 10810}}
- {equation: N2O + O <=> 2 NO, rate-constant: {A: 2.9e+13, b: 0, Ea: 23150}}
- {equation: N2O + H <=> N2 + OH, rate-constant: {A: 3.87e+14, b: 0, Ea: 18880}}
- {equation: N2O + OH <=> N2 + HO2, rate-constant: {A: 2.0e+12, b: 0, Ea: 21060}}
- equation: N2O (+M) <=> N2 + O (+M)
  type: falloff
  low-P-rate-constant: {A: 6.37e+14, b: 0, Ea: 56640}
  high-P-rate-constant: {A: 7.91e+10, b: 0, Ea: 56020}
  efficiencies: {H2: 2, H2O: 6, CH4: 2, CO: 1.5, CO2: 2, C2H6: 3, AR: 0.625}
- {equation: HO2 + NO <=> NO2 + OH, rate-constant: {A: 2.11e+12, b: 0, Ea: -480}}
- equation: NO + O + M <=> NO2 + M
  type: three-body
  rate-constant: {A: 1.06e+20, b: -1.41, Ea: 0}
  efficiencies: {H2: 2, H2O: 6, CH4: 2, CO: 1.5, CO2: 2, C2H6: 3, AR: 0.7}
- {equation: NO2 + O <=> NO + O2, rate-constant: {A: 3.9e+12, b: 0, Ea: -240}}
- {equation: NO2 + H <=> NO + OH, rate-constant: {A: 1.32e+14, b: 0, Ea: 360}}
- {equation: NH + O <=> NO + H, rate-constant: {A: 4.0e+13, b: 0, Ea: 0}}
- {equation: NH + H <=> N + H2, rate-constant: {A: 3.2e+13, b: 0, Ea: 330}}
- {equation: NH + OH <=> HNO + H, rate-constant: {A: 2.0e+13, b: 0, Ea: 0}}
- {equation: NH + OH <=> N + H2O, rate-constant: {A: 2.0e+09, b: 1.2, Ea: 0}}
- {equation: NH + O2 <=> HNO + O, rate-constant: {A: 461000, b: 2, Ea: 6500}}
- {equation: NH + O2 <=> NO + OH, rate-constant: {A: 1.28e+06, b: 1.5, Ea: 100}}
- {equation: NH + N <=> N2 + H, rate-constant: {A: 1.5e+13, b: 0, Ea: 0}}
- {equation: NH + H2O <=> HNO + H2, rate-constant: {A: 2.0e+13, b: 0, Ea: 13850}}
- {equation: NH + NO <=> N2 + OH, rate-constant: {A: 2.16e+13, b: -0.23, Ea: 0}}
- {equation: NH + NO <=> N2O + H, rate-constant: {A: 3.65e+14, b: -0.45, Ea: 0}}
- {equation: NH2 + O <=> OH + NH, rate-constant: {A: 3.0e+12, b: 0, Ea: 0}}
- {equation: NH2 + O <=> H + HNO, rate-constant: {A: 3.9e+13, b: 0, Ea: 0}}
- {equation: NH2 + H <=> NH + H2, rate-constant: {A: 4.0e+13, b: 0, Ea: 3650}}
- {equation: NH2 + OH <=> NH + H2O, rate-constant: {A: 9.0e+07, b: 1.5, Ea: -460}}
- {equation: NNH <=> N2 + H, rate-constant: {A: 3.3e+08, b: 0, Ea: 0}}
- equation: NNH + M <=> N2 + H + M
  type: three-body
  rate-constant: {A: 1.3e+14, b: -0.11, Ea: 4980}
  efficiencies: {H2: 2, H2O: 6, CH4: 2, CO: 1.5, CO2: 2, C2H6: 3, AR: 0.7}
- {equation: NNH + O2 <=> HO2 + N2, rate-constant: {A: 5.0e+12, b: 0, Ea: 0}}
- {equation: NNH + O <=> OH + N2, rate-constant: {A: 2.5e+13, b: 0, Ea: 0}}
- {equation: NNH + O <=> NH + NO, rate-constant: {A: 7.0e+13, b: 0, Ea: 0}}
- {equation: NNH + H <=> H2 + N2, rate-constant: {A: 5.0e+13, b: 0, Ea: 0}}
- {equation: NNH + OH <=> H2O + N2, rate-constant: {A: 2.0e+13, b: 0, Ea: 0}}
- {equation: NNH + CH3 <=> CH4 + N2, rate-constant: {A: 2.5e+13, b: 0, Ea: 0}}
- equation: H + NO + M <=> HNO + M
  type: three-body
  rate-constant: {A: 4.48e+19, b: -1.32, Ea: 740}
  efficiencies: {H2: 2, H2O: 6, CH4: 2, CO: 1.5, CO2: 2, C2H6: 3, AR: 0.7}
- {equation: HNO + O <=> NO + OH, rate-constant: {A: 2.5e+13, b: 0, Ea: 0}}
- {equation: HNO + H <=> H2 + NO, rate-constant: {A: 9.0e+11, b: 0.72, Ea: 660}}
- {equation: HNO + OH <=> NO + H2O, rate-constant: {A: 1.3e+07, b: 1.9, Ea: -950}}
- {equation: HNO + O2 <=> HO2 + NO, rate-constant: {A: 1.0e+13, b: 0, Ea: 13000}}
- {equation: CN + O <=> CO + N, rate-constant: {A: 7.7e+13, b: 0, Ea: 0}}
- {equation: CN + OH <=> NCO + H, rate-constant: {A: 4.0e+13, b: 0, Ea: 0}}
- {equation: CN + H2O <=> HCN + OH, rate-constant: {A: 8.0e+12, b: 0, Ea: 7460}}
- {equation: CN + O2 <=> NCO + O, rate-constant: {A: 6.14e+12, b: 0, Ea: -440}}
- {equation: CN + H2 <=> HCN + H, rate-constant: {A: 295000, b: 2.45, Ea: 2240}}
- {equation: NCO + O <=> NO + CO, rate-constant: {A: 2.35e+13, b: 0, Ea: 0}}
- {equation: NCO + H <=> NH + CO, rate-constant: {A: 5.4e+13, b: 0, Ea: 0}}
- {equation: NCO + OH <=> NO + H + CO, rate-constant: {A: 2.5e+12, b: 0, Ea: 0}}
- {equation: NCO + N <=> N2 + CO, rate-constant: {A: 2.0e+13, b: 0, Ea: 0}}
- {equation: NCO + O2 <=> NO + CO2, rate-constant: {A: 2.0e+12, b: 0, Ea: 20000}}
- equation: NCO + M <=> N + CO + M
  type: three-body
  rate-constant: {A: 3.1e+14, b: 0, Ea: 54050}
  efficiencies: {H2: 2, H2O: 6, CH4: 2, CO: 1.5, CO2: 2, C2H6: 3, AR: 0.7}
- {equation: NCO + NO <=> N2O + CO, rate-constant: {A: 1.9e+17, b: -1.52, Ea: 740}}
- {equation: NCO + NO <=> N2 + CO2, rate-constant: {A: 3.8e+18, b: -2, Ea: 800}}
- equation: HCN + M <=> H + CN + M
  type: three-body
  rate-constant: {A: 1.04e+29, b: -3.3, Ea: 126600}
  efficiencies: {H2: 2, H2O: 6, CH4: 2, CO: 1.5, CO2: 2, C2H6: 3, AR: 0.7}
- {equation: HCN + O <=> NCO + H, rate-constant: {A: 20300, b: 2.64, Ea: 4980}}
- {equation: HCN + O <=> NH + CO, rate-constant: {A: 5070, b: 2.64, Ea: 4980}}
- {equation: HCN + O <=> CN + OH, rate-constant: {A: 3.91e+09, b: 1.58, Ea: 26600}}
- {equation: HCN + OH <=> HOCN + H, rate-constant: {A: 1.1e+06, b: 2.03, Ea: 13370}}
- {equation: HCN + OH <=> HNCO + H, rate-constant: {A: 4400, b: 2.26, Ea: 6400}}
- {equation: HCN + OH <=> NH2 + CO, rate-constant: {A: 160, b: 2.56, Ea: 9000}}
- equation: H + HCN (+M) <=> H2CN (+M)
  type: falloff
  low-P-rate-constant: {A: 1.4e+26, b: -3.4, Ea: 1900}
  high-P-rate-constant: {A: 3.3e+13, b: 0, Ea: 0}
  efficiencies: {H2: 2, H2O: 6, CH4: 2, CO: 1.5, CO2: 2, C2H6: 3, AR: 0.7}
- {equation: H2CN + N <=> N2 + CH2, rate-constant: {A: 6.0e+13, b: 0, Ea: 400}}
- {equation: C + N2 <=> CN + N, rate-constant: {A: 6.3e+13, b: 0, Ea: 46020}}
- {equation: CH + N2 <=> HCN + N, rate-constant: {A: 3.12e+09, b: 0.88, Ea: 20130}}
- equation: CH + N2 (+M) <=> HCNN (+M)
  type: falloff
  low-P-rate-constant: {A: 1.3e+25, b: -3.16, Ea: 740}
  high-P-rate-constant: {A: 3.1e+12, b: 0.15, Ea: 0}
  Troe: {A: 0.667, T3: 235, T1: 2117, T2: 4536}
  efficiencies: {H2: 2, H2O: 6, CH4: 2, CO: 1.5, CO2: 2, C2H6: 3, AR: 1}
- {equation: CH2 + N2 <=> HCN + NH, rate-constant: {A: 1.0e+13, b: 0, Ea: 74000}}
- {equation: CH2(S) + N2 <=> NH + HCN, rate-constant: {A: 1.0e+11, b: 0, Ea: 65000}}
- {equation: C + NO <=> CN + O, rate-constant: {A: 1.9e+13, b: 0, Ea: 0}}
- {equation: C + NO <=> CO + N, rate-constant: {A: 2.9e+13, b: 0, Ea: 0}}
- {equation: CH + NO <=> HCN + O, rate-constant: {A: 4.1e+13, b: 0, Ea: 0}}
- {equation: CH + NO <=> H + NCO, rate-constant: {A: 1.62e+13, b: 0, Ea: 0}}
- {equation: CH + NO <=> N + HCO, rate-constant: {A: 2.46e+13, b: 0, Ea: 0}}
- {equation: CH2 + NO <=> H + HNCO, rate-constant: {A: 3.1e+17, b: -1.38, Ea: 1270}}
- {equation: CH2 + NO <=> OH + HCN, rate-constant: {A: 2.9e+14, b: -0.69, Ea: 760}}
- {equation: CH2 + NO <=> H + HCNO, rate-constant: {A: 3.8e+13, b: -0.36, Ea: 580}}
- {equation: CH2(S) + NO <=> H + HNCO, rate-constant: {A: 3.1e+17, b: -1.38, Ea: 1270}}
- {equation: CH2(S) + NO <=> OH + HCN, rate-constant: {A: 2.9e+14, b: -0.69, Ea: 760}}
- {equation: CH2(S) + NO <=> H + HCNO, rate-constant: {A: 3.8e+13, b: -0.36, Ea: 580}}
- {equation: CH3 + NO <=> HCN + H2O, rate-constant: {A: 9.6e+13, b: 0, Ea: 28800}}
- {equation: CH3 + NO <=> H2CN + OH, rate-constant: {A: 1.0e+12, b: 0, Ea: 21750}}
- {equation: HCNN + O <=> CO + H + N2, rate-constant: {A: 2.2e+13, b: 0, Ea: 0}}
- {equation: HCNN + O <=> HCN + NO, rate-constant: {A: 2.0e+12, b: 0, Ea: 0}}
- {equation: HCNN + O2 <=> O + HCO + N2, rate-constant: {A: 1.2e+13, b: 0, Ea: 0}}
- {equation: HCNN + OH <=> H + HCO + N2, rate-constant: {A: 1.2e+13, b: 0, Ea: 0}}
- {equation: HCNN + H <=> CH2 + N2, rate-constant: {A: 1.0e+14, b: 0, Ea: 0}}
- {equation: HNCO + O <=> NH + CO2, rate-constant: {A: 9.8e+07, b: 1.41, Ea: 8500}}
- {equation: HNCO + O <=> HNO + CO, rate-constant: {A: 1.5e+08, b: 1.57, Ea: 44000}}
- {equation: HNCO + O <=> NCO + OH, rate-constant: {A: 2.2e+06, b: 2.11, Ea: 11400}}
- {equation: HNCO + H <=> NH2 + CO, rate-constant: {A: 2.25e+07, b: 1.7, Ea: 3800}}
- {equation: HNCO + H <=> H2 + NCO, rate-constant: {A: 105000, b: 2.5, Ea: 13300}}
- {equation: HNCO + OH <=> NCO + H2O, rate-constant: {A: 3.3e+07, b: 1.5, Ea: 3600}}
- {equation: HNCO + OH <=> NH2 + CO2, rate-constant: {A: 3.3e+06, b: 1.5, Ea: 3600}}
- equation: HNCO + M <=> NH + CO + M
  type: three-body
  rate-constant: {A: 1.18e+16, b: 0, Ea: 84720}
  efficiencies: {H2: 2, H2O: 6, CH4: 2, CO: 1.5, CO2: 2, C2H6: 3, AR: 0.7}
- {equation: HCNO + H <=> H + HNCO, rate-constant: {A: 2.1e+15, b: -0.69, Ea: 2850}}
- {equation: HCNO + H <=> OH + HCN, rate-constant: {A: 2.7e+11, b: 0.18, Ea: 2120}}
- {equation: HCNO + H <=> NH2 + CO, rate-constant: {A: 1.7e+14, b: -0.75, Ea: 2890}}
- {equation: HOCN + H <=> H + HNCO, rate-constant: {A: 2.0e+07, b: 2, Ea: 2000}}
- {equation: HCCO + NO <=> HCNO + CO, rate-constant: {A: 9.0e+12, b: 0, Ea: 0}}
- {equation: CH3 + N <=> H2CN + H, rate-constant: {A: 6.1e+14, b: -0.31, Ea: 290}}
- {equation: CH3 + N <=> HCN + H2, rate-constant: {A: 3.7e+12, b: 0.15, Ea: -90}}
- {equation: NH3 + H <=> NH2 + H2, rate-constant: {A: 540000, b: 2.4, Ea: 9915}}
- {equation: NH3 + OH <=> NH2 + H2O, rate-constant: {A: 5.0e+07, b: 1.6, Ea: 955}}
- {equation: NH3 + O <=> NH2 + OH, rate-constant: {A: 9.4e+06, b: 1.94, Ea: 6460}}
- {equation: NH + CO2 <=> HNO + CO, rate-constant: {A: 1.0e+13, b: 0, Ea: 14350}}
- {equation: CN + NO2 <=> NCO + NO, rate-constant: {A: 6.16e+15, b: -0.752, Ea: 345}}
- {equation: NCO + NO2 <=> N2O + CO2, rate-constant: {A: 3.25e+12, b: 0, Ea: -705}}
- {equation: N + CO2 <=> NO + CO, rate-constant: {A: 3.0e+12, b: 0, Ea: 11300}}
- {equation: O + CH3 => H + H2 + CO, rate-constant: {A: 3.37e+13, b: 0, Ea: 0}}
- {equation: O + C2H4 <=> H + CH2CHO, rate-constant: {A: 6.7e+06, b: 1.83, Ea: 220}}
- {equation: O + C2H5 <=> H + CH3CHO, rate-constant: {A: 1.096e+14, b: 0, Ea: 0}}
- equation: OH + HO2 <=> O2 + H2O
  duplicate: true
  rate-constant: {A: 5.0e+15, b: 0, Ea: 17330}
- {equation: OH + CH3 => H2 + CH2O, rate-constant: {A: 8.0e+09, b: 0.5, Ea: -1755}}
- equation: CH + H2 (+M) <=> CH3 (+M)
  type: falloff
  low-P-rate-constant: {A: 4.82e+25, b: -2.8, Ea: 590}
  high-P-rate-constant: {A: 1.97e+12, b: 0.43, Ea: -370}
  Troe: {A: 0.578, T3: 122, T1: 2535, T2: 9365}
  efficiencies: {H2: 2, H2O: 6, CH4: 2, CO: 1.5, CO2: 2, C2H6: 3, AR: 0.7}
- {equation: CH2 + O2 => 2 H + CO2, rate-constant: {A: 5.8e+12, b: 0, Ea: 1500}}
- {equation: CH2 + O2 <=> O + CH2O, rate-constant: {A: 2.4e+12, b: 0, Ea: 1500}}
- {equation: CH2 + CH2 => 2 H + C2H2, rate-constant: {A: 2.0e+14, b: 0, Ea: 10989}}
- {equation: CH2(S) + H2O => H2 + CH2O, rate-constant: {A: 6.82e+10, b: 0.25, Ea: -935}}
- {equation: C2H3 + O2 <=> O + CH2CHO, rate-constant: {A: 3.03e+11, b: 0.29, Ea: 11}}
- {equation: C2H3 + O2 <=> HO2 + C2H2, rate-constant: {A: 1.337e+06, b: 1.61, Ea: -384}}
- {equation: O + CH3CHO <=> OH + CH2CHO, rate-constant: {A: 2.92e+12, b: 0, Ea: 1808}}
- {equation: O + CH3CHO => OH + CH3 + CO, rate-constant: {A: 2.92e+12, b: 0, Ea: 1808}}
- {equation: O2 + CH3CHO => HO2 + CH3 + CO, rate-constant: {A: 3.01e+13, b: 0, Ea: 39150}}
- {equation: H + CH3CHO <=> CH2CHO + H2, rate-constant: {A: 2.05e+09, b: 1.16, Ea: 2405}}
- {equation: H + CH3CHO => CH3 + H2 + CO, rate-constant: {A: 2.05e+09, b: 1.16, Ea: 2405}}
- {equation: OH + CH3CHO => CH3 + H2O + CO, rate-constant: {A: 2.343e+10, b: 0.73, Ea: -1113}}
- {equation: HO2 + CH3CHO => CH3 + H2O2 + CO, rate-constant: {A: 3.01e+12, b: 0, Ea: 11923}}
- {equation: CH3 + CH3CHO => CH3 + CH4 + CO, rate-constant: {A: 2.72e+06, b: 1.77, Ea: 5920}}
- equation: H + CH2CO (+M) <=> CH2CHO (+M)
  type: falloff
  low-P-rate-constant: {A: 1.012e+42, b: -7.63, Ea: 3854}
  high-P-rate-constant: {A: 4.865e+11, b: 0.422, Ea: -1755}
  Troe: {A: 0.465, T3: 201, T1: 1773, T2: 5333}
  efficiencies: {H2: 2, H2O: 6, CH4: 2, CO: 1.5, CO2: 2, C2H6: 3, AR: 0.7}
- {equation: O + CH2CHO => H + CH2 + CO2, rate-constant: {A: 1.5e+14, b: 0, Ea: 0}}
- {equation: O2 + CH2CHO => OH + CO + CH2O, rate-constant: {A: 1.81e+10, b: 0, Ea: 0}}
- {equation: O2 + CH2CHO => OH + 2 HCO, rate-constant: {A: 2.35e+10, b: 0, Ea: 0}}
- {equation: H + CH2CHO <=> CH3 + HCO, rate-constant: {A: 2.2e+13, b: 0, Ea: 0}}
- {equation: H + CH2CHO <=> CH2CO + H2, rate-constant: {A: 1.1e+13, b: 0, Ea: 0}}
- {equation: OH + CH2CHO <=> H2O + CH2CO, rate-constant: {A: 1.2e+13, b: 0, Ea: 0}}
- {equation: OH + CH2CHO <=> HCO + CH2OH, rate-constant: {A: 3.01e+13, b: 0, Ea: 0}}
- equation: CH3 + C2H5 (+M) <=> C3H8 (+M)
  type: falloff
  low-P-rate-constant: {A: 2.71e+74, b: -16.82, Ea: 13065}
  high-P-rate-constant: {A: 9.43e+12, b: 0, Ea: 0}
  Troe: {A: 0.1527, T3: 291, T1: 2742, T2: 7748}
  efficiencies: {H2: 2, H2O: 6, CH4: 2, CO: 1.5, CO2: 2, C2H6: 3, AR: 0.7}
- {equation: O + C3H8 <=> OH + C3H7, rate-constant: {A: 193000, b: 2.68, Ea: 3716}}
- {equation: H + C3H8 <=> C3H7 + H2, rate-constant: {A: 1.32e+06, b: 2.54, Ea: 6756}}
- {equation: OH + C3H8 <=> C3H7 + H2O, rate-constant: {A: 3.16e+07, b: 1.8, Ea: 934}}
- {equation: C3H7 + H2O2 <=> HO2 + C3H8, rate-constant: {A: 378, b: 2.72, Ea: 1500}}
- {equation: CH3 + C3H8 <=> C3H7 + CH4, rate-constant: {A: 0.903, b: 3.65, Ea: 7154}}
- equation: CH3 + C2H4 (+M) <=> C3H7 (+M)
  type: falloff
  low-P-rate-constant: {A: 3.0e+63, b: -14.6, Ea: 18170}
  high-P-rate-constant: {A: 2.55e+06, b: 1.6, Ea: 5700}
  Troe: {A: 0.1894, T3: 277, T1: 8748, T2: 7891}
  efficiencies: {H2: 2, H2O: 6, CH4: 2, CO: 1.5, CO2: 2, C2H6: 3, AR: 0.7}
- {equation: O + C3H7 <=> C2H5 + CH2O, rate-constant: {A: 9.64e+13, b: 0, Ea: 0}}
- equation: H + C3H7 (+M) <=> C3H8 (+M)
  type: falloff
  low-P-rate-constant: {A: 4.42e+61, b: -13.545, Ea: 11357}
  high-P-rate-constant: {A: 3.613e+13, b: 0, Ea: 0}
  Troe: {A: 0.315, T3: 369, T1: 3285, T2: 6667}
  efficiencies: {H2: 2, H2O: 6, CH4: 2, CO: 1.5, CO2: 2, C2H6: 3, AR: 0.7}
- {equation: H + C3H7 <=> CH3 + C2H5, rate-constant: {A: 4.06e+06, b: 2.19, Ea: 890}}
- {equation: OH + C3H7 <=> C2H5 + CH2OH, rate-constant: {A: 2.41e+13, b: 0, Ea: 0}}
- {equation: HO2 + C3H7 <=> O2 + C3H8, rate-constant: {A: 2.55e+10, b: 0.255, Ea: -943}}
- {equation: HO2 + C3H7 => OH + C2H5 + CH2O, rate-constant: {A: 2.41e+13, b: 0, Ea: 0}}
- {equation: CH3 + C3H7 <=> 2 C2H5, rate-constant: {A: 1.927e+13, b: -0.32, Ea: 0}}
