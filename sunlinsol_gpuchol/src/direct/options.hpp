// Reads a solver's settings from a command line.
#pragma once

#include <sundials/sundials_linearsolver.h>

#include <initializer_list>
#include <string_view>

#define SUNGPU_HAVE_SET_OPTIONS (SUNDIALS_VERSION_MAJOR * 100 + SUNDIALS_VERSION_MINOR >= 705)

namespace sungpu {

struct OptionKey {
  std::string_view name;
  int (*set)(SUNLinearSolver S, std::string_view option, std::string_view value);
};

// Applies each pair of arguments "id.key value" in argv, in order.
int apply_options(std::initializer_list<OptionKey> keys, SUNLinearSolver S, const char* id,
                  const char* file_name, int argc, char** argv) noexcept;

// Parses an option's value, and throws unless it is a whole number.
int whole_number(std::string_view option, std::string_view value);

// The operation behind SUNLinSolSetOptions, for SUNLinSol_GpuChol.
int set_options(SUNLinearSolver S, const char* id, const char* file_name, int argc,
                char** argv) noexcept;

}  // namespace sungpu
