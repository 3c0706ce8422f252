// Completes an .eqn file with the .spc file of the same name, and the other way round.
#pragma once

#include "chemistry/kpp/scanner.hpp"

namespace sungpu::kinetics::kpp {

// Returns the statements of the entry file. If that is an .eqn file that declares no species or an
// .spc file without equations, they include those of its companion. The pair is refused if a .def
// or .kpp file of the same name describes another mechanism, since the caller may have meant
// either.
Statements scan_with_companion(const EntryFile& entry);

}  // namespace sungpu::kinetics::kpp
