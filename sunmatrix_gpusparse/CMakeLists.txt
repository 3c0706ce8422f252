sungpu_library(sunmatrix_gpusparse
  SOURCES
    src/api.cpp
    src/block_norm.cpp
    src/matrix.cpp
    src/pattern.cpp
    src/cpu/block_norm_kernels.cpp
    src/cpu/matrix_kernels.cpp
    src/runtime/error.cpp
    src/runtime/executor.cpp
    src/runtime/vector_data.cpp
  CUDA_SOURCES
    src/cuda/block_norm_kernels.cu
    src/cuda/matrix_kernels.cu
    src/cuda/product.cu
    src/runtime/cuda_executor.cu
    src/runtime/cuda_vector_data.cu)
target_link_libraries(sunmatrix_gpusparse PUBLIC ${SUNGPU_SUNDIALS_CORE})
