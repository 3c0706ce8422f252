# Open MPI must be told that it may run as root and on too few cores. The rest keeps the ranks on
# this machine's loopback and shared memory, and ends a run that hangs.
set(launcher env
  OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
  OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
  OMPI_MCA_hwloc_base_binding_policy=none OMPI_MCA_mpi_yield_when_idle=1
  OMPI_MCA_oob_tcp_if_include=lo OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader
  OMPI_MCA_btl_vader_single_copy_mechanism=none
  OMPI_MCA_orte_execute_quiet=1 OMPI_MCA_odls_base_sigkill_timeout=0
  MPIEXEC_TIMEOUT=240 OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1
  ${MPIEXEC_EXECUTABLE} ${MPIEXEC_PREFLAGS})

# Every rank runs every test, so CTest starts the whole program rather than each test.
add_executable(rank_tests ranks_test.cpp)
target_link_libraries(rank_tests PRIVATE test_common SunGpuSparse::sunlinsol_gpuchol_cvode
  SUNDIALS::nvecparallel SUNDIALS::sunlinsolspgmr sungpu_mpi)
foreach(ranks 2 3)
  foreach(backend cpu cuda)
    add_test(NAME Ranks.${ranks}/${backend} COMMAND
      ${launcher} ${MPIEXEC_NUMPROC_FLAG} ${ranks} $<TARGET_FILE:rank_tests> --gtest_filter=*/${backend})
    set_tests_properties(Ranks.${ranks}/${backend} PROPERTIES TIMEOUT 300 SKIP_RETURN_CODE 77)
  endforeach()
endforeach()

# These start reactors through the launcher themselves.
sungpu_tests(mpirun_tests reactors_test.cpp)
list(JOIN launcher " " launcher_line)
target_compile_definitions(mpirun_tests PRIVATE SUNGPU_BINARY_DIR="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}"
  SUNGPU_LAUNCHER="${launcher_line}" SUNGPU_RANKS_FLAG="${MPIEXEC_NUMPROC_FLAG}")
add_dependencies(mpirun_tests reactors)

add_test(NAME Ranks.TheLibrariesCallNoMpi COMMAND ${CMAKE_NM} --undefined-only
  $<TARGET_FILE:sunmatrix_gpusparse> $<TARGET_FILE:sunlinsol_gpuchol>)
set_tests_properties(Ranks.TheLibrariesCallNoMpi PROPERTIES
  PASS_REGULAR_EXPRESSION "N_VMaxNorm" FAIL_REGULAR_EXPRESSION "MPI|ompi_")
