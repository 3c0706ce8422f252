add_executable(sweep_cpu sweep/sweep_cpu.c)
target_link_libraries(sweep_cpu PRIVATE SunGpuSparse::integrator)
if(SUNGPU_CUDA)
  add_executable(sweep_cuda sweep/sweep_cuda.cu)
  target_compile_options(sweep_cuda PRIVATE --extended-lambda)
  target_link_libraries(sweep_cuda PRIVATE SunGpuSparse::integrator)
endif()

add_executable(robertson_cpu robertson/robertson_cpu.c)
target_link_libraries(robertson_cpu PRIVATE
  SunGpuSparse::sunlinsol_gpuchol SUNDIALS::cvode SUNDIALS::nvecserial)
if(SUNGPU_NVECTOR_CUDA)
  add_executable(robertson_cuda robertson/robertson_cuda.cu)
  target_link_libraries(robertson_cuda PRIVATE
    SunGpuSparse::sunlinsol_gpuchol SUNDIALS::cvode SUNDIALS::nveccuda)
endif()

add_executable(box box/box.c)
target_link_libraries(box PRIVATE SunGpuSparse::chemistry m)

# larger_example(<folder> <library>...): one that uses apps/support for its options and its files.
function(larger_example name)
  sungpu_sources(sources ${name})
  if(NOT SUNGPU_NVECTOR_CUDA)
    list(FILTER sources EXCLUDE REGEX "\\.cu$")
  endif()
  add_executable(${name} ${sources})
  target_include_directories(${name} PRIVATE .)
  target_link_libraries(${name} PRIVATE CLI11::CLI11 ${ARGN})
  sungpu_optimise_lightly(${name}/main.cpp)
endfunction()

add_subdirectory(battery)
larger_example(flame support SunGpuSparse::chemistry)
larger_example(fronts support SUNDIALS::cvode SUNDIALS::sunlinsolspgmr)
larger_example(heat support_ida)
