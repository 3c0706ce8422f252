sungpu_library(sunlinsol_gpuchol
  SOURCES
    src/api.cpp
    src/solver.cpp
    src/analysis/elimination_tree.cpp
    src/analysis/graph.cpp
    src/analysis/ordering.cpp
    src/analysis/plan.cpp
    src/analysis/plan_cache.cpp
    src/cpu/backend.cpp
    src/cpu/schedule.cpp
  CUDA_SOURCES
    src/cuda/backend.cu
    src/cuda/supernodal_factors.cu
    src/cuda/tiled_factors.cu)
target_link_libraries(sunlinsol_gpuchol_internals INTERFACE sunmatrix_gpusparse_internals)
target_link_libraries(sunlinsol_gpuchol PUBLIC sunmatrix_gpusparse PRIVATE SuiteSparseParts::AMD)
