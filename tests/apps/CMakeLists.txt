sungpu_sources(sources .)
list(REMOVE_ITEM sources reactors/mpirun_test.cpp)
if(NOT SUNGPU_NVECTOR_CUDA)
  list(REMOVE_ITEM sources support/vector_fusion_test.cpp)
endif()
sungpu_tests(app_tests ${sources} LINK cases_file matrix_market
  RUNS battery bench bench_cells bench_chemistry fronts heat mtxsolve reactors robertson_cpu
       robertson_cuda sweep_cpu sweep_cuda)

if(SUNGPU_MPI)
  # These tests start reactors through the launcher themselves.
  sungpu_tests(mpirun_tests reactors/mpirun_test.cpp RUNS reactors)
  list(JOIN launcher " " launcher_line)
  target_compile_definitions(mpirun_tests PRIVATE
    SUNGPU_LAUNCHER="${launcher_line}" SUNGPU_RANKS_FLAG="${MPIEXEC_NUMPROC_FLAG}")
else()
  add_test(NAME Ranks.ABuildWithoutMpiRefusesThem
    COMMAND env OMPI_COMM_WORLD_SIZE=2 $<TARGET_FILE:reactors> gri30.yaml --cells 1)
  set_tests_properties(Ranks.ABuildWithoutMpiRefusesThem PROPERTIES
    PASS_REGULAR_EXPRESSION "^reactors: several ranks were started, but this build has no MPI")
endif()
