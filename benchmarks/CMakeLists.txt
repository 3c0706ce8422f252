find_package(SuiteSparseParts REQUIRED COMPONENTS CHOLMOD KLU)

add_library(large_matrices STATIC large_matrices.cpp)
target_include_directories(large_matrices PUBLIC .)
target_link_libraries(large_matrices PRIVATE matrix_market)

add_executable(bench
  cholmod.cpp
  comparison.cpp
  contest.cpp
  klu.cpp
  large_products.cpp
  main.cpp
  ours.cpp
  placement.cpp
  preconditioners.cpp
  problem.cpp
  results.cpp
  summary.cpp
  triangles.cpp)
target_link_libraries(bench PRIVATE
  reactor_integrators large_matrices solver_all_headers CLI11::CLI11 SuiteSparseParts::CHOLMOD SuiteSparseParts::KLU
  SUNDIALS::sunlinsolspbcgs SUNDIALS::sunmatrixsparse
  Threads::Threads ${CMAKE_DL_LIBS} $<TARGET_NAME_IF_EXISTS:OpenMP::OpenMP_CXX>)
sungpu_optimise_lightly(main.cpp ranks.cpp)
if(SUNGPU_NVECTOR_CUDA)
  target_sources(bench PRIVATE gpu_peers.cpp)
  target_link_libraries(bench PRIVATE CUDA::cublas CUDA::cusolver CUDA::cusparse)
  add_subdirectory(migration)
  add_subdirectory(robertson)
endif()

add_subdirectory(cells)
add_subdirectory(chemistry)
add_subdirectory(battery)
add_subdirectory(openfoam)

if(SUNGPU_MPI)
  add_executable(bench_ranks ranks.cpp)
  target_link_libraries(bench_ranks PRIVATE ranks chemistry_headers sungpu_mpi CLI11::CLI11)
endif()

# cuDSS is a separate download: name its folder in cudss_ROOT.
set(have_cudss OFF)
if(SUNGPU_NVECTOR_CUDA)
  find_path(CUDSS_INCLUDE_DIR cudss.h HINTS ${cudss_ROOT} ENV cudss_ROOT PATH_SUFFIXES include)
  find_library(CUDSS_LIBRARY NAMES cudss libcudss.so.0 HINTS ${cudss_ROOT} ENV cudss_ROOT
    PATH_SUFFIXES lib)
  if(CUDSS_INCLUDE_DIR AND CUDSS_LIBRARY)
    set(have_cudss ON)
    target_sources(bench PRIVATE cudss.cpp)
    target_include_directories(bench SYSTEM PRIVATE ${CUDSS_INCLUDE_DIR})
    target_link_libraries(bench PRIVATE ${CUDSS_LIBRARY})
  endif()
endif()
target_compile_definitions(bench PRIVATE BENCH_HAVE_CUDSS=$<BOOL:${have_cudss}>)
