# A test that this build cannot run shows as skipped.
function(skipped_test name reason)
  add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} -E echo "Skipped: ${reason}")
  set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION Skipped)
endfunction()

find_package(Python3 3.9 COMPONENTS Interpreter)
if(Python3_FOUND)
  add_test(NAME Fortran.ModulesMatchTheHeaders
    COMMAND Python3::Interpreter ${PROJECT_SOURCE_DIR}/bindings/fortran/generate.py --check)
else()
  skipped_test(Fortran.ModulesMatchTheHeaders "there is no Python")
endif()

if(NOT TARGET SunGpuSparse::fortran)
  skipped_test(Fortran.EveryKindOfArgumentArrives "SUNGPU_FORTRAN is off")
  return()
endif()

add_executable(fortran_tests modules_test.f90)
target_link_libraries(fortran_tests PRIVATE SunGpuSparse::fortran)
add_test(NAME Fortran.EveryKindOfArgumentArrives
  COMMAND fortran_tests ${PROJECT_SOURCE_DIR}/examples/kinetics/data)

if(SUNGPU_SUNDIALS_MODULES_WORK AND TARGET SUNDIALS::fcore_mod)
  add_executable(fortran_sundials_tests with_sundials_test.f90)
  target_link_libraries(fortran_sundials_tests PRIVATE SunGpuSparse::fortran SUNDIALS::fnvecserial_mod)
  add_test(NAME Fortran.TheSolverWorksWithTheModulesOfSundials COMMAND fortran_sundials_tests)
else()
  skipped_test(Fortran.TheSolverWorksWithTheModulesOfSundials
    "this is no SUNDIALS 7 with Fortran modules")
endif()
