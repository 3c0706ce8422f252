# Stand-ins for SUNDIALS' own batched GPU modules, with their C symbols. Each library's headers have
# the names of SUNDIALS', and so lie in a folder that only its users search.

sungpu_headers(compat ROOT src PREFIX compat NEEDS solver_headers)

function(sungpu_compat_library module)
  set(name ${module}_compat)
  sungpu_library(${name} SOURCES src/legacy_matrix.cpp src/legacy_solver.cpp ${ARGN}
    HEADERS compat_all_headers)
  target_include_directories(${name} PUBLIC
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include/sungpu_compat/${module}>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/sungpu_compat/${module}>)
  target_link_libraries(${name} PUBLIC sunlinsol_gpuchol CUDA::cudart)
endfunction()

# A program may link both archives, and must then take these from one alone.
set_property(SOURCE src/legacy_matrix.cpp src/legacy_solver.cpp PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)

sungpu_compat_library(cusparse src/cusparse_api.cpp src/cusparse_matrix.cpp)
target_link_libraries(cusparse_compat PUBLIC CUDA::cusolver CUDA::cusparse)

sungpu_compat_library(magma src/magma_api.cpp src/magma_matrix.cpp)
