sungpu_headers(matrix ROOT src PREFIX matrix
  SHARED block_norm*.hpp matrix.hpp matrix_handle.hpp matrix_kernels.hpp operands.hpp pattern*.hpp
         vector_*.hpp
  NEEDS core_headers)

sungpu_sources(sources src)
sungpu_library(sunmatrix_gpusparse
  SOURCES ${sources} OBJECTS $<TARGET_OBJECTS:sungpu_core> HEADERS matrix_all_headers)
target_link_libraries(sunmatrix_gpusparse PUBLIC ${SUNGPU_SUNDIALS_CORE})
