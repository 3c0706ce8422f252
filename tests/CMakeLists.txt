# Each folder here tests the part of the project that has the same path.

find_package(GTest CONFIG REQUIRED)
find_package(SuiteSparseParts REQUIRED COMPONENTS CHOLMOD KLU)
find_package(LAPACK REQUIRED)
include(GoogleTest)

# Full optimisation of GoogleTest's macros takes longer than it saves, and under a sanitizer any does.
add_compile_options($<$<COMPILE_LANGUAGE:CXX>:$<IF:$<CONFIG:Quick,Sanitize>,-O0,-O1>>)

sungpu_sources(sources common)
add_library(test_common STATIC ${sources})
target_compile_options(test_common PRIVATE -O1)
target_include_directories(test_common PUBLIC .)
target_compile_definitions(test_common PUBLIC SUNGPU_HAVE_BENCH=$<BOOL:${SUNGPU_BENCHMARKS}>
  SUNGPU_SOURCE_DIR="${PROJECT_SOURCE_DIR}" SUNGPU_BINARY_DIR="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
target_link_libraries(test_common
  PUBLIC support solver_all_headers GTest::gmock_main
  PRIVATE SuiteSparseParts::KLU LAPACK::LAPACK)

# sungpu_tests(<program> <source>... [LINK <library>...] [RUNS <program>...])
#
# RUNS names the programs that the tests start. A test whose name starts with Huge gets the label
# "huge". The tests in CUDA files need SUNDIALS' CUDA vector.
function(sungpu_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "LINK;RUNS")
  if(NOT SUNGPU_NVECTOR_CUDA)
    list(FILTER arg_UNPARSED_ARGUMENTS EXCLUDE REGEX "\\.cu$")
  endif()
  add_executable(${name} ${arg_UNPARSED_ARGUMENTS})
  target_link_libraries(${name} PRIVATE test_common ${arg_LINK})
  foreach(program IN LISTS arg_RUNS)
    if(TARGET ${program})
      add_dependencies(${name} ${program})
    endif()
  endforeach()
  set(discovery NO_PRETTY_VALUES DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
  gtest_discover_tests(${name} TEST_FILTER "-*.Huge*" ${discovery} PROPERTIES TIMEOUT 900)
  gtest_discover_tests(${name} TEST_FILTER "*.Huge*" ${discovery} PROPERTIES TIMEOUT 3600 LABELS huge)
endfunction()

# Open MPI must be told that it may run as root and on too few cores. The rest keeps the ranks on
# this machine's loopback and shared memory, and ends a run that hangs.
#
# Each run also needs a TMPDIR of its own. Open MPI's runs share a folder in there, which one that
# ends may remove while another one starts.
set(launcher env
  OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
  OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
  OMPI_MCA_hwloc_base_binding_policy=none OMPI_MCA_mpi_yield_when_idle=1
  OMPI_MCA_oob_tcp_if_include=lo OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader
  OMPI_MCA_btl_vader_single_copy_mechanism=none
  OMPI_MCA_orte_execute_quiet=1 OMPI_MCA_odls_base_sigkill_timeout=0
  MPIEXEC_TIMEOUT=240 OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1
  ${MPIEXEC_EXECUTABLE} ${MPIEXEC_PREFLAGS})
if(NOT SUNGPU_MPI)
  message(STATUS "SUNGPU_MPI is off: the tests of several ranks are left out")
endif()

foreach(part core sunmatrix_gpusparse sunlinsol_gpuchol integrator chemistry fortran apps examples
    docs package scripts)
  add_subdirectory(${part})
endforeach()
add_subdirectory(python)
add_subdirectory(openfoam)
if(SUNGPU_CUDA)
  add_subdirectory(compat)
endif()

# This is never built. It gives clang-tidy the flags for the fuzzers, which only clang can link.
sungpu_sources(sources fuzz)
add_library(fuzzers_to_lint OBJECT EXCLUDE_FROM_ALL ${sources})
target_include_directories(fuzzers_to_lint PRIVATE .)
target_link_libraries(fuzzers_to_lint PRIVATE cases_file matrix_market)
