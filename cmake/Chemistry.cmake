# Decides whether the chemistry is built, and finds what its readers need. By default it is built
# wherever those libraries are installed, and always for the programs.

find_package(fmt CONFIG QUIET)
find_package(yaml-cpp CONFIG QUIET)
set(can_build_chemistry OFF)
if(SUNGPU_EXAMPLES OR (fmt_FOUND AND yaml-cpp_FOUND))
  set(can_build_chemistry ON)
endif()
option(SUNGPU_CHEMISTRY "Build the chemistry library, which needs yaml-cpp and {fmt}"
  ${can_build_chemistry})

if(NOT SUNGPU_CHEMISTRY)
  if(SUNGPU_EXAMPLES)
    message(FATAL_ERROR "The programs use the chemistry: set SUNGPU_CHEMISTRY")
  endif()
  message(STATUS "SunGpuSparse::chemistry is left out; it needs SUNGPU_CHEMISTRY, yaml-cpp and {fmt}")
  return()
endif()
find_package(fmt CONFIG REQUIRED)
find_package(yaml-cpp CONFIG REQUIRED)
if(NOT TARGET yaml-cpp::yaml-cpp)  # before its release 0.8
  add_library(yaml-cpp::yaml-cpp ALIAS yaml-cpp)
endif()
