# The libraries take MPIPlusX vectors in any build, and never call MPI. SUNGPU_MPI is for reactors,
# the benchmark and the tests, which link sungpu_mpi.

option(SUNGPU_MPI "Let reactors run on several ranks, and test MPIPlusX vectors" OFF)

if(SUNGPU_MPI)
  find_package(MPI REQUIRED COMPONENTS C)
  if(NOT TARGET SUNDIALS::nvecmpiplusx)
    message(FATAL_ERROR "SUNGPU_MPI needs a SUNDIALS built with ENABLE_MPI, unlike ${SUNDIALS_DIR}")
  endif()
  add_library(sungpu_mpi INTERFACE)
  target_link_libraries(sungpu_mpi INTERFACE SUNDIALS::nvecmpiplusx MPI::MPI_C)
  target_compile_definitions(sungpu_mpi INTERFACE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
endif()
