// The integrator's methods, by the names that they have on a command line.
#pragma once

#include <sungpu/integrator.h>

#include <map>
#include <string>

namespace battery {

inline const std::map<std::string, SUNGpuMethod> kMethods{{"bdf", SUNGPU_BDF},
                                                          {"rodas3", SUNGPU_RODAS3},
                                                          {"rodas4", SUNGPU_RODAS4},
                                                          {"rodas5p", SUNGPU_RODAS5P}};

}  // namespace battery
