// Builds the tables that gases and networks have in common: the sums that give the species'
// production, and the Jacobian's pattern and entries.
#pragma once

#include <vector>

#include "chemistry/model/model.hpp"

namespace sungpu::kinetics {

template <class T>
int count_of(const std::vector<T>& array) {
  return static_cast<int>(array.size());
}

// One term of a weighted sum: `weight` times element `index` of some array.
struct Term {
  double weight;
  int index;
};

// Returns the amounts that are not zero.
std::vector<Term> terms_of(const Amounts& amounts);

void append(Sums<Storage>& sums, const std::vector<Term>& terms);

// A term, over slopes, of the derivative of a reaction's progress with respect to one unknown.
struct Dependence {
  // As a column, this stands for those of all species. A third body gives such a term.
  static constexpr int kEverySpecies = -1;

  int column;
  Term term;
};

struct ReactionTerms {
  std::vector<Term> change;             // over species: moles made minus moles used
  std::vector<Dependence> dependences;  // besides those on the reaction's Factors
};

// Adds the tables from Tables::production to Tables::heat_sums, apart from the Factors and
// Tables::sorted_reaction. Those, and the sizes of all other tables, must be there already.
void add_stoichiometry(Model& model, std::vector<ReactionTerms> reactions);

}  // namespace sungpu::kinetics
