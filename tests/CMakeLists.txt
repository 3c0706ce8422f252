find_package(GTest CONFIG REQUIRED)
find_package(SuiteSparseParts REQUIRED COMPONENTS CHOLMOD KLU)
find_package(LAPACK REQUIRED)
include(GoogleTest)

# Full optimisation of GoogleTest's macros takes longer than it saves, and under a sanitizer any does.
add_compile_options($<$<COMPILE_LANGUAGE:CXX>:$<IF:$<CONFIG:Quick,Sanitize>,-O0,-O1>>)

add_library(test_common STATIC common/data.cpp common/dense.cpp common/system.cpp)
target_compile_options(test_common PRIVATE -O1)
target_include_directories(test_common PUBLIC .)
target_compile_definitions(test_common PUBLIC SUNGPU_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(test_common
  PUBLIC support sunlinsol_gpuchol_internals GTest::gmock_main
  PRIVATE SuiteSparseParts::KLU LAPACK::LAPACK)

# A test whose name starts with Huge gets the label "huge".
function(sungpu_tests name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE test_common)
  set_property(TARGET ${name} PROPERTY SUNGPU_CALLS_INTERNALS ON)
  set(discovery NO_PRETTY_VALUES DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
  gtest_discover_tests(${name} TEST_FILTER "-*.Huge*" ${discovery} PROPERTIES TIMEOUT 900)
  gtest_discover_tests(${name} TEST_FILTER "*.Huge*" ${discovery} PROPERTIES TIMEOUT 3600 LABELS huge)
endfunction()

sungpu_tests(heap_tests solver/heap_test.cpp)
sungpu_tests(plan_cache_tests solver/plan_cache_test.cpp)
sungpu_tests(version_tests solver/version_test.cpp)
if(TARGET OpenMP::OpenMP_CXX)
  sungpu_tests(process_tests runtime/process_test.cpp)
  target_link_libraries(process_tests PRIVATE OpenMP::OpenMP_CXX)
endif()

# Apart from the rest, since CVODES and IDAS have the symbols of the examples' CVODE and IDA.
if(TARGET SUNDIALS::arkode AND TARGET SUNDIALS::cvodes AND TARGET SUNDIALS::idas
    AND TARGET SUNDIALS::kinsol)
  sungpu_tests(integrator_tests
    integrators/arkode_test.cpp
    integrators/cvodes_test.cpp
    integrators/dense_test.cpp
    integrators/fused_test.cpp
    integrators/krylov_test.cpp
    integrators/kinsol_test.cpp
    sundials/driver.cpp
    sundials/newton_matrix_test.cpp
    sundials/norm_test.cpp
    sundials/stiffness_test.cpp)
  target_compile_definitions(integrator_tests PRIVATE WITH_SENSITIVITIES=1)
  target_link_libraries(integrator_tests PRIVATE
    SunGpuSparse::sunlinsol_gpuchol_arkode SunGpuSparse::sunlinsol_gpuchol_cvodes
    SunGpuSparse::sunlinsol_gpuchol_idas SUNDIALS::kinsol SUNDIALS::sunlinsoldense)
else()
  message(STATUS "This SUNDIALS lacks ARKODE, CVODES, IDAS or KINSOL: their tests are left out")
endif()

sungpu_tests(cvode_ida_tests
  integrators/dense_test.cpp
  integrators/ida_test.cpp
  integrators/jacobian_test.cpp
  integrators/options_test.cpp)
target_compile_definitions(cvode_ida_tests PRIVATE WITH_SENSITIVITIES=0)
target_link_libraries(cvode_ida_tests PRIVATE
  SunGpuSparse::sunlinsol_gpuchol_cvode SunGpuSparse::sunlinsol_gpuchol_ida
  SUNDIALS::sunlinsoldense SUNDIALS::sunlinsolspgmr)

sungpu_tests(hostile_tests
  pivoting/hostile_blocks.cpp
  pivoting/hostile_test.cpp
  pivoting/judging.cpp
  pivoting/search_test.cpp)
set_source_files_properties(pivoting/hostile_blocks.cpp pivoting/judging.cpp PROPERTIES
  COMPILE_OPTIONS $<IF:$<CONFIG:Release>,-O3,-O1> SKIP_UNITY_BUILD_INCLUSION ON)

sungpu_tests(unit_tests
  kinetics/edges_test.cpp
  kinetics/integration_test.cpp
  kinetics/model_test.cpp
  kinetics/reader_test.cpp
  pivoting/small_cases_test.cpp
  programs/dae_examples_test.cpp
  programs/files_test.cpp
  programs/fronts_test.cpp
  programs/launcher_test.cpp
  programs/mtxsolve_test.cpp
  programs/outputs_test.cpp
  programs/programs_test.cpp
  queued/kernel_table_test.cpp
  solver/analysis_test.cpp
  solver/collection_test.cpp
  solver/creation_test.cpp
  solver/failure_test.cpp
  solver/fronts_test.cpp
  solver/guarantee_test.cpp
  solver/head_tail_test.cpp
  solver/lifecycle_test.cpp
  solver/memory_helper_test.cpp
  solver/precision_test.cpp
  solver/repair_test.cpp
  solver/solve_many_test.cpp
  solver/solve_test.cpp
  symbolic/fill_test.cpp)
add_subdirectory(matrix)
add_subdirectory(triangular)
if(SUNGPU_MPI)
  add_subdirectory(mpi)
else()
  message(STATUS "SUNGPU_MPI is off: the tests of several ranks are left out")
  add_test(NAME Ranks.ABuildWithoutMpiRefusesThem
    COMMAND env OMPI_COMM_WORLD_SIZE=2 $<TARGET_FILE:reactors> gri30.yaml --cells 1)
  set_tests_properties(Ranks.ABuildWithoutMpiRefusesThem PROPERTIES
    PASS_REGULAR_EXPRESSION "^reactors: several ranks were started, but this build has no MPI")
endif()
if(SUNGPU_CUDA)
  add_subdirectory(compat)
endif()
if(SUNGPU_NVECTOR_CUDA)
  target_sources(unit_tests PRIVATE programs/vector_fusion_test.cpp
    solver/device_capture_test.cu solver/device_memory_test.cu solver/device_test.cu)
endif()
target_compile_definitions(unit_tests PRIVATE
  SUNGPU_BINARY_DIR="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}"
  SUNGPU_HAVE_BENCH=$<BOOL:${SUNGPU_BENCHMARKS}>)
target_link_libraries(unit_tests PRIVATE
  cases_file matrix_market SUNDIALS::nvecmanyvector SuiteSparseParts::CHOLMOD)

if(CMAKE_BUILD_TYPE STREQUAL Sanitize)
  # Only here: clang-tidy reads the release build's flags, and cannot load GCC's precompiled headers.
  target_precompile_headers(unit_tests PRIVATE
    "$<$<COMPILE_LANGUAGE:CXX>:<gmock/gmock.h$<ANGLE-R>;<cmath$<ANGLE-R>;<filesystem$<ANGLE-R>>")
  # These are mostly CLI11, which takes longer to optimise than the tests run it.
  foreach(program battery heat mtxsolve reactors)
    target_compile_options(${program} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O0>)
  endforeach()
endif()

# Never built: it gives clang-tidy the flags for the fuzzers, which only clang can link.
add_library(fuzzers_to_lint OBJECT EXCLUDE_FROM_ALL
  fuzz/cases.cpp fuzz/matrix_market.cpp fuzz/mechanism.cpp fuzz/pattern.cpp)
target_include_directories(fuzzers_to_lint PRIVATE .)
target_link_libraries(fuzzers_to_lint PRIVATE cases_file matrix_market)

add_subdirectory(package)
