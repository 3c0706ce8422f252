add_executable(bench_cells flow_step.cpp main.cpp table.cpp)
target_link_libraries(bench_cells PRIVATE reactor_integrators CLI11::CLI11)
sungpu_optimise_lightly(main.cpp)
