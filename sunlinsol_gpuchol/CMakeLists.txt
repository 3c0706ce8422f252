sungpu_library(sunlinsol_gpuchol
  SOURCES
    src/api.cpp
    src/factorisation.cpp
    src/memory_estimate.cpp
    src/options.cpp
    src/solver.cpp
    src/analysis/amalgamation.cpp
    src/analysis/elimination.cpp
    src/analysis/elimination_tree.cpp
    src/analysis/exact_plan.cpp
    src/analysis/front_tree.cpp
    src/analysis/frontal_plan.cpp
    src/analysis/graph.cpp
    src/analysis/head_tail.cpp
    src/analysis/list_schedule.cpp
    src/analysis/nested_dissection.cpp
    src/analysis/ordering.cpp
    src/analysis/plan.cpp
    src/analysis/plan_cache.cpp
    src/cpu/backend.cpp
    src/cpu/frontal_factors.cpp
    src/cpu/lane_factors.cpp
    src/cpu/repair_kernels.cpp
    src/cpu/schedule.cpp
    src/cpu/triangular_backend.cpp
    src/integrators/differences.cpp
    src/integrators/fused_setup.cpp
    src/jacobians/check.cpp
    src/jacobians/colouring.cpp
    src/jacobians/difference_jacobian.cpp
    src/jacobians/probe.cpp
    src/jacobians/sampler.cpp
    src/krylov/block_jacobi.cpp
    src/krylov/incomplete_factors.cpp
    src/krylov/krylov_solver.cpp
    src/krylov/preconditioner_api.cpp
    src/iterative/checked_iteration.cpp
    src/multifrontal/cpu/dense_product.cpp
    src/pivoting/row_factors.cpp
    src/pivoting/test_solves.cpp
    src/queued/cpu_kernel_table.cpp
    src/queued/kernel_table.cpp
    src/repair/exchanged_factors.cpp
    src/repair/host_pivoting.cpp
    src/repair/repairs.cpp
    src/sundials/caller.cpp
    src/sundials/failure_note.cpp
    src/sundials/integrator_memory.cpp
    src/symbolic/block_triangular.cpp
    src/symbolic/choice_of_plan.cpp
    src/symbolic/markowitz.cpp
    src/triangular/api.cpp
    src/triangular/blocking.cpp
    src/triangular/live_entries.cpp
    src/triangular/triangle.cpp
  CUDA_SOURCES
    src/cuda/backend.cu
    src/cuda/blas.cu
    src/cuda/difference_kernels.cu
    src/cuda/front_schedule.cpp
    src/cuda/head_tail/factors.cu
    src/cuda/head_tail/line_sums.cpp
    src/cuda/head_tail/stream.cpp
    src/cuda/head_tail/tables.cu
    src/cuda/listed_solve.cu
    src/cuda/multifrontal.cu
    src/cuda/repair_kernels.cu
    src/cuda/row_kernels.cu
    src/cuda/supernodal.cu
    src/cuda/sweeps.cu
    src/cuda/task_graph.cpp
    src/cuda/term_list.cpp
    src/cuda/tiles.cu
    src/cuda/triangular/backend.cu
    src/cuda/triangular/cusparse_leaf.cu
    src/cuda/triangular/primitives.cu
    src/cuda/triangular/sweep.cu
    src/pivoting/cuda/stored_check.cu
    src/queued/cuda_kernel_table.cpp)
target_link_libraries(sunlinsol_gpuchol_internals INTERFACE sunmatrix_gpusparse_internals)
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
    sungpu_library(${name} SOURCES src/integrators/${source}.cpp)
    target_compile_definitions(${name} PRIVATE
      SUNGPU_SENSITIVITIES=$<STREQUAL:${integrator},${source}s>)
    target_link_libraries(${name} PUBLIC sunlinsol_gpuchol SUNDIALS::${integrator}
      PRIVATE $<BUILD_INTERFACE:sunlinsol_gpuchol_internals>)
  endif()
endforeach()
