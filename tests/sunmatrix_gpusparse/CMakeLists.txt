target_sources(unit_tests PRIVATE
  block_norm_test.cpp
  construction_test.cpp
  conversion_test.cpp
  dia_test.cpp
  operations_test.cpp
  product_test.cpp)
target_link_libraries(unit_tests PRIVATE SUNDIALS::sunmatrixsparse)
