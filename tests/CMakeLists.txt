find_package(GTest CONFIG REQUIRED)
find_package(SuiteSparseParts REQUIRED COMPONENTS CHOLMOD KLU)
include(GoogleTest)

add_executable(unit_tests
  common/data.cpp
  common/system.cpp
  kinetics/integration_test.cpp
  kinetics/model_test.cpp
  kinetics/reader_test.cpp
  matrix/block_norm_test.cpp
  matrix/construction_test.cpp
  matrix/operations_test.cpp
  programs/dae_examples_test.cpp
  programs/files_test.cpp
  programs/mtxsolve_test.cpp
  programs/programs_test.cpp
  solver/analysis_test.cpp
  solver/collection_test.cpp
  solver/failure_test.cpp
  solver/fronts_test.cpp
  solver/ida_test.cpp
  solver/lifecycle_test.cpp
  solver/memory_helper_test.cpp
  solver/solve_many_test.cpp
  solver/solve_test.cpp)
if(SUNGPU_NVECTOR_CUDA)
  target_sources(unit_tests PRIVATE solver/device_test.cu)
endif()
target_include_directories(unit_tests PRIVATE .)
target_compile_definitions(unit_tests PRIVATE
  SUNGPU_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  SUNGPU_BINARY_DIR="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}"
  SUNGPU_HAVE_BENCH=$<BOOL:${SUNGPU_BENCHMARKS}>)
# Full optimisation of GoogleTest's macros takes longer than it saves.
target_compile_options(unit_tests PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O1>)
target_link_libraries(unit_tests PRIVATE cases_file matrix_market sunlinsol_gpuchol_internals
  SUNDIALS::ida SUNDIALS::nvecmanyvector SuiteSparseParts::KLU SuiteSparseParts::CHOLMOD GTest::gmock_main)
gtest_discover_tests(unit_tests NO_PRETTY_VALUES DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
  PROPERTIES TIMEOUT 900)

set(prefix ${CMAKE_CURRENT_BINARY_DIR}/prefix)
add_test(NAME Package.Installs COMMAND ${CMAKE_COMMAND} --install ${PROJECT_BINARY_DIR} --prefix ${prefix})
add_test(NAME Package.ServesAProjectInC COMMAND ${CMAKE_CTEST_COMMAND}
  --build-and-test ${CMAKE_CURRENT_SOURCE_DIR}/package ${CMAKE_CURRENT_BINARY_DIR}/package
  --build-generator ${CMAKE_GENERATOR}
  --build-options -DSunGpuSparse_ROOT=${prefix} -DCMAKE_C_FLAGS=${CMAKE_C_FLAGS}
                  -DAMD_INCLUDE_DIR=${AMD_INCLUDE_DIR} -DAMD_LIBRARY=${AMD_LIBRARY}
                  -DCAMD_INCLUDE_DIR=${CAMD_INCLUDE_DIR} -DCAMD_LIBRARY=${CAMD_LIBRARY}
                  -DMETIS_INCLUDE_DIR=${METIS_INCLUDE_DIR} -DMETIS_LIBRARY=${METIS_LIBRARY}
  --test-command consumer)
set_tests_properties(Package.Installs PROPERTIES FIXTURES_SETUP installed)
set_tests_properties(Package.ServesAProjectInC PROPERTIES FIXTURES_REQUIRED installed)
