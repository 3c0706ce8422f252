#include "chemistry/reader/elements.hpp"

#include <array>
#include <string_view>

namespace sungpu::kinetics {
namespace {

struct StandardElement {
  std::string_view symbol, name;
  double weight;
};

// IUPAC's standard atomic weights, in the edition that Cantera 3.2 uses, followed by the masses of
// two isotopes and of the electron. An element without a standard weight is not listed.
constexpr std::array<StandardElement, 87> kStandardElements{
    {{"H", "hydrogen", 1.008},
     {"He", "helium", 4.002602},
     {"Li", "lithium", 6.94},
     {"Be", "beryllium", 9.0121831},
     {"B", "boron", 10.81},
     {"C", "carbon", 12.011},
     {"N", "nitrogen", 14.007},
     {"O", "oxygen", 15.999},
     {"F", "fluorine", 18.998403163},
     {"Ne", "neon", 20.1797},
     {"Na", "sodium", 22.98976928},
     {"Mg", "magnesium", 24.305},
     {"Al", "aluminum", 26.9815384},
     {"Si", "silicon", 28.085},
     {"P", "phosphorus", 30.973761998},
     {"S", "sulfur", 32.06},
     {"Cl", "chlorine", 35.45},
     {"Ar", "argon", 39.95},
     {"K", "potassium", 39.0983},
     {"Ca", "calcium", 40.078},
     {"Sc", "scandium", 44.955908},
     {"Ti", "titanium", 47.867},
     {"V", "vanadium", 50.9415},
     {"Cr", "chromium", 51.9961},
     {"Mn", "manganese", 54.938043},
     {"Fe", "iron", 55.845},
     {"Co", "cobalt", 58.933194},
     {"Ni", "nickel", 58.6934},
     {"Cu", "copper", 63.546},
     {"Zn", "zinc", 65.38},
     {"Ga", "gallium", 69.723},
     {"Ge", "germanium", 72.63},
     {"As", "arsenic", 74.921595},
     {"Se", "selenium", 78.971},
     {"Br", "bromine", 79.904},
     {"Kr", "krypton", 83.798},
     {"Rb", "rubidium", 85.4678},
     {"Sr", "strontium", 87.62},
     {"Y", "yttrium", 88.90584},
     {"Zr", "zirconium", 91.224},
     {"Nb", "nobelium", 92.90637},
     {"Mo", "molybdenum", 95.95},
     {"Ru", "ruthenium", 101.07},
     {"Rh", "rhodium", 102.90549},
     {"Pd", "palladium", 106.42},
     {"Ag", "silver", 107.8682},
     {"Cd", "cadmium", 112.414},
     {"In", "indium", 114.818},
     {"Sn", "tin", 118.71},
     {"Sb", "antimony", 121.76},
     {"Te", "tellurium", 127.6},
     {"I", "iodine", 126.90447},
     {"Xe", "xenon", 131.293},
     {"Cs", "cesium", 132.90545196},
     {"Ba", "barium", 137.327},
     {"La", "lanthanum", 138.90547},
     {"Ce", "cerium", 140.116},
     {"Pr", "praseodymium", 140.90766},
     {"Nd", "neodymium", 144.242},
     {"Sm", "samarium", 150.36},
     {"Eu", "europium", 151.964},
     {"Gd", "gadolinium", 157.25},
     {"Tb", "terbium", 158.925354},
     {"Dy", "dysprosium", 162.5},
     {"Ho", "holmium", 164.930328},
     {"Er", "erbium", 167.259},
     {"Tm", "thulium", 168.934218},
     {"Yb", "ytterbium", 173.045},
     {"Lu", "lutetium", 174.9668},
     {"Hf", "hafnium", 178.49},
     {"Ta", "tantalum", 180.94788},
     {"W", "tungsten", 183.84},
     {"Re", "rhenium", 186.207},
     {"Os", "osmium", 190.23},
     {"Ir", "iridium", 192.217},
     {"Pt", "platinum", 195.084},
     {"Au", "gold", 196.96657},
     {"Hg", "mercury", 200.592},
     {"Tl", "thallium", 204.38},
     {"Pb", "lead", 207.2},
     {"Bi", "bismuth", 208.9804},
     {"Th", "thorium", 232.0377},
     {"Pa", "protactinium", 231.03588},
     {"U", "uranium", 238.02891},
     {"D", "deuterium", 2.0141017781},
     {"Tr", "tritium", 3.016049282},
     {"E", "electron", 0.0005485799088728283}}};

std::optional<Element> find_standard_element(const std::string& name) {
  for (const StandardElement& element : kStandardElements) {
    if (name == element.symbol || equal_ignoring_case(name, element.name)) {
      return Element{lowercase(element.symbol), element.weight};
    }
  }
  return std::nullopt;
}

Element standard_element(const std::string& name, const Node& where) {
  if (const std::optional<Element> element = find_standard_element(name)) return *element;
  // The case is not ignored, because CO or NO would then pass for an element.
  for (const StandardElement& element : kStandardElements) {
    if (equal_ignoring_case(name, element.symbol)) {
      where.fail("the element '{}' is unknown; the symbol of {} is {}", name, element.name,
                 element.symbol);
    }
  }
  where.fail(
      "the element '{}' has no standard atomic weight; give it one in an 'elements' section, and "
      "list it in the phase's 'elements'",
      name);
}

Element defined_element(const std::string& name, const Node& definition) {
  const Node weight = definition["atomic-weight"];
  if (weight.number() < 0) weight.fail("an atomic weight cannot be negative");
  // As in Cantera, a weight of zero stands for the standard weight if there is one.
  Element element = find_standard_element(name).value_or(Element{lowercase(name), 0});
  if (weight.number() > 0) element.weight = weight.number();
  return element;
}

}  // namespace

void Elements::declare(const Node& name, const std::optional<Node>& definition) {
  const Element element =
      definition ? defined_element(name.text(), *definition) : standard_element(name.text(), name);
  if (declared_->emplace(name.text(), element).first->second.weight != element.weight) {
    name.fail("the element '{}' is declared twice, with different weights", name.text());
  }
}

Element Elements::get(const std::string& name, const Node& where) const {
  if (!admits(name)) {
    where.fail(
        "the element '{}' is not among the phase's 'elements'; add it, or set "
        "'skip-undeclared-elements: true'",
        name);
  }
  return declared_ ? declared_->at(name) : standard_element(name, where);
}

}  // namespace sungpu::kinetics
