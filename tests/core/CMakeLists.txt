sungpu_tests(core_tests transpose_test.cpp vector_math_test.cpp)

# Each of these two changes its whole process, so it is a program of its own.
sungpu_tests(version_tests version_test.cpp)
if(TARGET OpenMP::OpenMP_CXX)
  sungpu_tests(process_tests process_test.cpp LINK OpenMP::OpenMP_CXX)
endif()

add_test(NAME Ranks.TheLibrariesCallNoMpi COMMAND ${CMAKE_NM} --undefined-only
  $<TARGET_FILE:sunmatrix_gpusparse> $<TARGET_FILE:sunlinsol_gpuchol>)
set_tests_properties(Ranks.TheLibrariesCallNoMpi PROPERTIES
  PASS_REGULAR_EXPRESSION "N_VMaxNorm" FAIL_REGULAR_EXPRESSION "MPI|ompi_")

if(NOT SUNGPU_MPI)
  return()
endif()

# Every rank runs every test, so CTest starts the whole program rather than each test.
add_executable(rank_tests ranks_test.cpp)
target_link_libraries(rank_tests PRIVATE test_common sunlinsol_gpuchol_cvode
  SUNDIALS::nvecparallel SUNDIALS::sunlinsolspgmr sungpu_mpi)
foreach(ranks 2 3)
  foreach(backend cpu cuda)
    set(folder ${CMAKE_CURRENT_BINARY_DIR}/ranks-${ranks}-${backend})
    file(MAKE_DIRECTORY ${folder})
    add_test(NAME Ranks.${ranks}/${backend} COMMAND env TMPDIR=${folder}
      ${launcher} ${MPIEXEC_NUMPROC_FLAG} ${ranks} $<TARGET_FILE:rank_tests> --gtest_filter=*/${backend})
    set_tests_properties(Ranks.${ranks}/${backend} PROPERTIES TIMEOUT 300 SKIP_RETURN_CODE 77)
  endforeach()
endforeach()
