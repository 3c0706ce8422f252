// Defines the command line of reactors.
#pragma once

#include <cstdint>
#include <string>

#include "reactors/common/settings.hpp"
#include "support/program.hpp"

namespace reactors {

struct Options {
  std::string mechanism, phase;
  std::string backend;
  std::string reactor = "constant-volume";
  std::string integrator = "bdf";
  std::string solver = "gpuchol";
  std::string precision = "double";
  std::string jacobian;  // chosen when the options have been parsed, if not by the user
  kinetics::Settings settings;
  std::string out;

  std::string cases, plot;
  bool compare = false;

  std::string states;
  int cells = 0;
  double flow_step = 1e-7;
  std::string fuel;
  std::uint64_t seed = 1;
};

void define_options(CLI::App& app, Options& options);

}  // namespace reactors
