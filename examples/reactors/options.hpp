// The command line.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "kinetics/integration/batch.hpp"

namespace reactors {

struct Options {
  std::string mechanism, phase;
  std::string backend = "auto";
  std::string solver = "gpuchol";
  kinetics::JacobianKind jacobian = kinetics::JacobianKind::exact;
  kinetics::Settings settings;
  std::string out;

  std::string cases, plot;
  bool compare = false;

  int cells = 0;
  double flow_step = 1e-7;
  std::string fuel;
  std::uint64_t seed = 1;
};

// Nothing, after printing the help that was asked for. Throws on a mistake.
std::optional<Options> parse_options(int argc, const char* const* argv);

}  // namespace reactors
