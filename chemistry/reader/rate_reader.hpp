// Reads the parameters of a rate law, from a reaction or from one of its colliders.
#pragma once

#include <string>

#include "chemistry/mechanism.hpp"
#include "chemistry/reader/known_fields.hpp"
#include "chemistry/reader/node.hpp"
#include "chemistry/reader/units.hpp"

namespace sungpu::kinetics {

// A map that holds the parameters of a rate, and what is needed to interpret them.
struct RateEntry {
  Node node;
  Units units;
  std::string type;  // as the file gives it, less any prefix "three-body-"
  RateLaw law;
  double order;  // the sum of the reaction's orders, with a third body that multiplies the rate
  bool allows_negative_a;
};

// Returns the fields that hold the parameters of this law.
FieldNames rate_fields(RateLaw law);

// Returns the fields that any law, or any kind of third body, gives a meaning.
const FieldNames& fields_of_all_rates();

// Reads the rate. The colliders of the linear Burke law are left to read_burke_colliders().
Rate read_rate(const RateEntry& entry);

}  // namespace sungpu::kinetics
