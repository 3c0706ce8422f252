// A mechanism with its chemistry, for tests.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "chemistry/model/chemistry.hpp"
#include "common/backend_test.hpp"
#include "common/data.hpp"

namespace tests {

struct Loaded {
  Loaded(MemorySpace space, const std::string& path, const std::string& phase = "",
         kinetics::JacobianKind kind = kinetics::JacobianKind::exact,
         kinetics::ReactorKind reactor = kinetics::ReactorKind::constant_volume)
      : mechanism(kinetics::read_mechanism(path, phase)),
        model(kinetics::build_model(mechanism, kind, reactor)),
        chemistry(kinetics::make_chemistry(model, space)) {}

  Loaded(MemorySpace space, const Published& published,
         kinetics::JacobianKind kind = kinetics::JacobianKind::exact)
      : Loaded(space, outside_file("mechanisms/" + published.name + ".yaml"), published.phase,
               kind) {}

  std::size_t n() const { return model.size.unknowns(); }

  kinetics::Mechanism mechanism;
  kinetics::Model model;
  std::unique_ptr<kinetics::Chemistry> chemistry;
};

}  // namespace tests
