add_executable(bench_chemistry main.cpp workload.cpp)
target_link_libraries(bench_chemistry PRIVATE cases_file CLI11::CLI11)
sungpu_optimise_lightly(main.cpp)
