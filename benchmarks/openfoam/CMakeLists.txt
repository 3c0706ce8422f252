add_executable(bench_openfoam main.cpp)
target_link_libraries(bench_openfoam PRIVATE cases_file CLI11::CLI11)
sungpu_optimise_lightly(main.cpp)
