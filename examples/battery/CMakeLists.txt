# Everything but the command line is a library, which the tests and the benchmark use too.
sungpu_sources(sources .)
list(REMOVE_ITEM sources main.cpp)
if(NOT SUNGPU_NVECTOR_CUDA)
  list(FILTER sources EXCLUDE REGEX "\\.cu$")
endif()
add_library(battery_cells STATIC ${sources})
target_include_directories(battery_cells PUBLIC ..)
target_link_libraries(battery_cells PUBLIC support_ida
  PRIVATE SUNDIALS::sunlinsoldense SUNDIALS::sunmatrixsparse)

add_executable(battery main.cpp)
target_link_libraries(battery PRIVATE battery_cells CLI11::CLI11)
sungpu_optimise_lightly(main.cpp)
