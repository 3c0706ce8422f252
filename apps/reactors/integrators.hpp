// Chooses the integrator for a method.
#pragma once

#include <map>
#include <memory>
#include <string>

#include "chemistry/model/chemistry.hpp"
#include "reactors/common/integrator.hpp"
#include "reactors/common/settings.hpp"

namespace sungpu::kinetics {

// The methods, by their names on the command line.
const std::map<std::string, Method>& methods();

// Returns an integrator that works where `chemistry` does, and which `chemistry` must outlive.
std::unique_ptr<Integrator> make_integrator(const Chemistry& chemistry, const Settings& settings);

}  // namespace sungpu::kinetics
