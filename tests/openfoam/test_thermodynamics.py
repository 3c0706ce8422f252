"""Each thermodynamic model, in one step of rhoReactingFoam with a mechanism in its own format."""

import pytest
from cases import FLAME, Case
from numpy.testing import assert_allclose

USUAL = "janaf", "sensibleEnthalpy", "perfectGas"


def isomers(folder, thermo, energy, state, reaction="A = B"):
    """The flame's hot nitrogen becomes the species A. Neither species has elements."""
    case = Case(FLAME, folder).meshed("3 2").with_plugin().at_tight_tolerances()
    case.control("adjustTimeStep off; deltaT 1e-5; endTime 1e-5; writeInterval 1e-5;")
    case.add("system/fvSchemes", "divSchemes { default Gauss linear; }")
    case.add(
        "system/fvSolution", 'solvers { "e(Final)?" { solver PBiCGStab; preconditioner DILU; } }'
    )
    transport = "sutherland" if thermo == "janaf" else "const"
    case.add(
        "constant/thermophysicalProperties",
        f"""thermoType {{ type heRhoThermo; transport {transport}; thermo {thermo};
                          energy {energy}; equationOfState {state}; }}
        inertSpecie B;
        foamChemistryFile "<constant>/isomers"; foamChemistryThermoFile "<constant>/heats";""",
    )
    case.add(
        "constant/isomers",
        f"""species (A B);
        reactions {{ mine {{ type reversibleArrheniusReaction; reaction "{reaction}";
                             A 1e4; beta 0.5; Ta 1000; }} }}""",
    )
    for name, field, heat in ("A", "N2", 0), ("B", "CH4", -1):
        (case.folder / "0" / field).rename(case.folder / "0" / name)
        polynomial = f"(3.5 1e-4 0 0 0 {1000 * heat} 3)"
        case.add(
            "constant/heats",
            f"""{name} {{ specie {{ molWeight 30; }}
            equationOfState {{ pRef 2e5; Tc 126; Vc 0.09; Pc 3.4e6; omega 0.04; }}
            transport {{ As 1e-6; Ts 170; mu 1e-5; Pr 0.7; }}
            thermodynamics {{ Tlow 200; Thigh 3000; Tcommon 1000; Hf {3e5 * heat};
                highCpCoeffs {polynomial}; lowCpCoeffs {polynomial};
                Cp {1000 - 100 * heat}; Cv {720 - 100 * heat}; }} }}""",
        )
    return case


@pytest.mark.parametrize(
    "model",
    [
        USUAL,
        ("janaf", "sensibleInternalEnergy", "perfectGas"),
        ("janaf", "sensibleEnthalpy", "incompressiblePerfectGas"),
        ("janaf", "sensibleInternalEnergy", "incompressiblePerfectGas"),
        ("hConst", "sensibleEnthalpy", "perfectGas"),
        ("hConst", "sensibleEnthalpy", "incompressiblePerfectGas"),
        ("eConst", "sensibleInternalEnergy", "perfectGas"),
    ],
    ids="-".join,
)
def test_the_heat_release_is_the_stock_solvers(tmp_path, model):
    stock = isomers(tmp_path / "stock", *model).chemistry("chemistryType { solver ode; }")
    expected = stock.heat_release("rhoReactingFoam")
    assert expected.min() > 1e6
    assert_allclose(
        isomers(tmp_path / "ours", *model).heat_release("rhoReactingFoam"), expected, 1e-4
    )


@pytest.mark.parametrize(
    ("model", "named"),
    [
        ((*USUAL[:2], "PengRobinsonGas", "A = 2B"), "PengRobinsonGas"),
        ((*USUAL, "A^2 = B"), "mine, 1 A = 1 B"),
        ((*USUAL, "A = 2B"), "does not balance"),
    ],
)
def test_what_the_library_lacks_is_refused_by_name(tmp_path, model, named):
    complaint = isomers(tmp_path / "case", *model).complaint("rhoReactingFoam")
    assert "sungpu" in complaint
    assert named in complaint
