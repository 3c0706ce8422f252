target_sources(unit_tests PRIVATE preconditioner_test.cpp triangle_test.cpp)
target_link_libraries(unit_tests PRIVATE
  SUNDIALS::sunlinsolpcg SUNDIALS::sunlinsolspbcgs SUNDIALS::sunlinsolspfgmr SUNDIALS::sunlinsolspgmr
  SUNDIALS::sunlinsolsptfqmr)
