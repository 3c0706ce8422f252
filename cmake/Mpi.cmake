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

# From release 7, every header of a SUNDIALS with MPI includes mpi.h. Its C++ bindings would leave
# references in each of our object files, to a library that a program in C does not link.
function(sungpu_skip_mpi_bindings)
  get_property(libraries GLOBAL PROPERTY SUNGPU_LIBRARIES)
  set_property(TARGET ${libraries} APPEND PROPERTY COMPILE_DEFINITIONS OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
endfunction()
if(TARGET MPI::MPI_C)
  cmake_language(DEFER CALL sungpu_skip_mpi_bindings)
endif()
