add_executable(bench_battery klu_system.cpp main.cpp)
target_include_directories(bench_battery PRIVATE ..)
target_link_libraries(bench_battery PRIVATE battery_cells CLI11::CLI11 SuiteSparseParts::KLU
  SUNDIALS::sunmatrixsparse $<TARGET_NAME_IF_EXISTS:OpenMP::OpenMP_CXX>)
sungpu_optimise_lightly(main.cpp)
