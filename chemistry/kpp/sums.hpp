// Reads sums such as "2NO2 + 0.5 O3 - O2", of which equations and families consist.
#pragma once

#include <cstddef>
#include <string_view>

#include "chemistry/kpp/species_table.hpp"
#include "chemistry/mechanism.hpp"

namespace sungpu::kinetics::kpp {

class SumReader {
 public:
  explicit SumReader(const SpeciesTable& species) : species_(&species) {}

  // Returns the total coefficient of each species in `sum`, which is a part of `statement` and may
  // be empty. Dummy species are left out.
  Amounts read(std::string_view sum, const Statement& statement);

  // Counts terms towards the limit of the whole mechanism.
  void count_terms(std::size_t terms, const Place& place);

 private:
  bool starts_with_last_name_of_term(std::string_view text) const;
  std::size_t coefficient_length(std::string_view term, Section section) const;

  const SpeciesTable* species_;
  std::size_t terms_ = 0;
};

// Returns gained - lost, or zero if the two differ only by the rounding of their sums.
double net_amount(double gained, double lost);

}  // namespace sungpu::kinetics::kpp
