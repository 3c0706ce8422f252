"""chemFoam with the plug-in, beside its stock solver at tight tolerances."""

import pytest
from cases import Case, ignition_time
from numpy.testing import assert_allclose


@pytest.mark.parametrize(
    ("name", "step", "tolerance"),
    [
        ("h2", 2e-7, 1e-5),
        pytest.param("gri", 1e-5, 1e-5, marks=pytest.mark.long),
        pytest.param("nc7h16", 1e-6, 1e-4, marks=pytest.mark.long),
    ],
)
def test_the_tutorials_ignite_as_with_the_stock_solver(tmp_path, name, step, tolerance):
    """At tight tolerances the stock solver would suggest far too many steps, so it gets `step`.

    With heptane it all but stalls before the ignition at a tolerance of 1e-5.
    """
    ours, stock = (Case(f"chemFoam/{name}", tmp_path / which) for which in ("ours", "stock"))
    stock.at_tight_tolerances(tolerance).control(f"adjustTimeStep off; deltaT {step};")
    ours, stock = ours.with_plugin().history(), stock.history()
    print(f"\n{name}: {ignition_time(*ours)} s and {ignition_time(*stock)} s")
    print(f"{name}: {ours[1][-1]} K and {stock[1][-1]} K")
    assert_allclose(ignition_time(*ours), ignition_time(*stock), 5e-3)
    assert_allclose(ours[1][-1], stock[1][-1], atol=1)


def hydrogen_with(folder, reactions):
    """Returns the tutorial h2 with other reactions, which are in Chemkin's format."""
    case = Case("chemFoam/h2", folder).control("adjustTimeStep off; endTime 1e-4; deltaT 1e-5;")
    case.control("writeControl timeStep; writeInterval 10; writePrecision 12;")
    (case.folder / "chemkin/chem.inp").write_text(
        f"ELEMENTS H O N END\nSPECIES H2 O2 N2 H O OH HO2 H2O END\nREACTIONS\n{reactions}\nEND\n"
    )
    return case


# The constants are made up, so that each reaction matters within the run.
START = "H2+O2=>H+HO2 1E9 0 2000\n"
FALLOFF = START + "H+O2(+M)=HO2(+M) 1E10 0.2 100\n LOW/ 1E16 -0.5 0/\n"
KINDS_OF_REACTION = {
    "duplicates": START + "DUP\n" + START + "DUP\nH2+O2=>H+HO2 -5E8 0 2000\nDUP\nH+H=H2 1E10 0 0",
    "third body": START + "H+O2+M=HO2+M 1E16 -0.5 0\n H2/2.5/ N2/0/",
    "explicit collider": START + "H+O2+N2=HO2+N2 1E15 0 0\nH+O2+O2=HO2+O2 1E15 0 0",
    "explicit reverse": START + "H+O2+M=HO2+M 1E15 0 0\n REV/ 1E8 0.5 1000/\n H2/3/",
    "Lindemann": FALLOFF + " O2/4/",
    "Troe": FALLOFF + " TROE/ 0.6 200 2000 3000/",
    "Troe without T2": FALLOFF + " TROE/ 0.6 200 2000/",
    "Troe with a T2 of 0": FALLOFF + " TROE/ 0.6 200 2000 0/",
    "SRI": FALLOFF + " SRI/ 0.5 800 1000 1.5 0.1/",
    "named collider": START + "H+O2(+N2)=HO2(+N2) 1E10 0 0\n LOW/ 1E15 0 0/",
    "chemically activated": START
    + "H+HO2(+M)=OH+OH(+M) 1E11 0 0\n HIGH/ 1E6 0 0/\n TROE/ 0.6 200 2000/",
    "orders": "H2+0.5O2=>H2O 1E6 0 1000\n FORD/ H2 0.5/\n FORD/ O2 1.25/",
}


@pytest.mark.parametrize("kind", KINDS_OF_REACTION)
def test_each_kind_of_reaction(tmp_path, kind):
    ours, stock = (hydrogen_with(tmp_path / which, KINDS_OF_REACTION[kind]) for which in "ab")
    ours.with_plugin().history()
    _, temperatures = stock.at_tight_tolerances().history()
    assert abs(temperatures[-1] - temperatures[0]) > 1
    for name in "T", "H2", "O2", "H", "OH", "HO2", "H2O":
        assert_allclose(ours.field(name), stock.field(name), 1e-4, 1e-12, err_msg=name)


def test_a_reaction_that_the_library_lacks_is_refused_by_name(tmp_path):
    case = hydrogen_with(tmp_path / "case", "H2+O2=>H+HO2 1E9 0 2000\n LT/ -10 20/")
    assert "LandauTeller" in case.with_plugin().complaint("chemFoam")


@pytest.mark.parametrize(
    ("setting", "named"),
    [
        ("chemistryType { method TDAC; }", "TDAC"),
        ("sungpuCoeffs { reltol 1e-3; }", "reltol"),
        ("sungpuCoeffs { relTol -1; }", "rtol"),
        ("sungpuCoeffs { backend gpu; }", "backend"),
    ],
)
def test_a_wrong_setting_is_named(tmp_path, setting, named):
    case = Case("chemFoam/h2", tmp_path / "case").with_plugin()
    assert named in case.chemistry(setting).complaint("chemFoam")


def test_a_failed_cell_stops_the_run(tmp_path):
    case = Case("chemFoam/h2", tmp_path / "case").with_plugin()
    complaint = case.chemistry("sungpuCoeffs { maxSteps 1; }").complaint("chemFoam")
    for part in "cell 0", "too many steps", "T = 1000 K", "p = 202650 Pa", "O2 0.2":
        assert part in complaint


@pytest.mark.parametrize("setting", ["Treact 1001;", "chemistry off;"])
def test_a_cell_may_be_left_out(tmp_path, setting):
    case = Case("chemFoam/h2", tmp_path / "case").with_plugin().chemistry(setting)
    assert_allclose(case.history()[1], 1000)


def test_the_stock_solvers_tolerances_are_ignored(tmp_path):
    loose, tight = (Case("chemFoam/h2", tmp_path / which).with_plugin() for which in "ab")
    assert_allclose(loose.history(), tight.at_tight_tolerances().history(), 0)
