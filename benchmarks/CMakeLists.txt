find_package(CLI11 CONFIG REQUIRED)
find_package(SuiteSparseParts REQUIRED COMPONENTS CHOLMOD KLU)

add_executable(bench cholmod.cpp klu.cpp main.cpp ours.cpp problem.cpp results.cpp)
target_link_libraries(bench PRIVATE
  kinetics CLI11::CLI11 SuiteSparseParts::CHOLMOD SuiteSparseParts::KLU
  $<TARGET_NAME_IF_EXISTS:OpenMP::OpenMP_CXX>)
if(SUNGPU_NVECTOR_CUDA)
  target_sources(bench PRIVATE gpu_peers.cpp)
  target_link_libraries(bench PRIVATE CUDA::cublas CUDA::cusolver CUDA::cusparse)
endif()
