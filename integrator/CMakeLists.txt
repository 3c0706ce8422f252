sungpu_headers(integrator ROOT src PREFIX integrator NEEDS solver_headers)

sungpu_sources(sources src)
sungpu_library(integrator SOURCES ${sources} HEADERS integrator_all_headers)
target_link_libraries(integrator PUBLIC sunlinsol_gpuchol)
# "libintegrator" would be too plain a name for a system's library folder.
set_target_properties(integrator PROPERTIES OUTPUT_NAME sungpu_integrator)
if(SUNGPU_SHARED)
  set_target_properties(integrator_shared PROPERTIES OUTPUT_NAME sungpu_integrator)
endif()
# This file defines the functions that are inline in all others.
set_source_files_properties(src/work.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# The engine suspends traps. Told so, the compiler also vectorises the loops that have a condition.
# The control logic has a plain and a full form. They give the same bits only if the compiler may
# not choose, for each anew, which products to fuse with a sum.
set_source_files_properties(src/cpu/engine.cpp PROPERTIES
  COMPILE_OPTIONS "-fno-trapping-math;-ffp-contract=off")
