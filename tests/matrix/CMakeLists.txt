target_sources(unit_tests PRIVATE
  block_norm_test.cpp
  construction_test.cpp
  operations_test.cpp)
