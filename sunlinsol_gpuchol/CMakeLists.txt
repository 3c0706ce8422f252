sungpu_headers(solver ROOT src
  SHARED direct/caller/*.hpp direct/kept_weights.hpp direct/options.hpp direct/request.hpp
         direct/solver.hpp
         # The integrator takes a pool of blocks, whose solve it compiles into a kernel of its own.
         queued/block_pool.hpp queued/cpu/block_pool.hpp queued/cuda/*.cuh
         batched/cuda/*.cuh batched/cuda/*.hpp batched/cuda/head_tail/*.cuh
         batched/cuda/head_tail/*.hpp factors/*.hpp factors/cuda/*.cuh pivoting/*.hpp
         pivoting/repair/*.hpp symbolic/*.hpp jacobian/colouring.hpp
  NEEDS matrix_headers)

sungpu_sources(sources src)
list(FILTER sources EXCLUDE REGEX "^src/sundials/(arkode|cvode|ida)\\.cpp$")
sungpu_library(sunlinsol_gpuchol SOURCES ${sources} HEADERS solver_all_headers)
target_link_libraries(sunlinsol_gpuchol PUBLIC sunmatrix_gpusparse
  PRIVATE SuiteSparseParts::AMD SuiteSparseParts::BTF SuiteSparseParts::KLU Scotch::Scotch
          SUNDIALS::sunlinsolspbcgs)
if(SUNGPU_CUDA)
  target_link_libraries(sunlinsol_gpuchol PRIVATE CUDA::cublas CUDA::cusparse)
  target_compile_options(sunlinsol_gpuchol PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--extended-lambda>)
endif()

# The fused set-up and difference quotients: a small library for each integrator that SUNDIALS has.
foreach(integrator arkode cvode cvodes ida idas)
  if(TARGET SUNDIALS::${integrator})
    set(name sunlinsol_gpuchol_${integrator})
    string(REGEX REPLACE "s$" "" source ${integrator})
    sungpu_library(${name} SOURCES src/sundials/${source}.cpp HEADERS solver_all_headers)
    target_compile_definitions(${name} PRIVATE
      SUNGPU_SENSITIVITIES=$<STREQUAL:${integrator},${source}s>)
    target_link_libraries(${name} PUBLIC sunlinsol_gpuchol SUNDIALS::${integrator})
  endif()
endforeach()
