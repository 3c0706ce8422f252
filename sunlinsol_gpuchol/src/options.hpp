// The direct solver's settings, from a command line.
#pragma once

#include <sundials/sundials_linearsolver.h>

#define SUNGPU_HAVE_SET_OPTIONS (SUNDIALS_VERSION_MAJOR * 100 + SUNDIALS_VERSION_MINOR >= 705)

namespace sungpu {

// The operation behind SUNLinSolSetOptions. It applies each "id.key value" in argv in turn.
int set_options(SUNLinearSolver S, const char* id, const char* file_name, int argc,
                char** argv) noexcept;

}  // namespace sungpu
