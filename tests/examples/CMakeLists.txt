sungpu_sources(sources .)
sungpu_tests(example_tests ${sources} LINK battery_cells RUNS battery box box_fortran flame fronts heat)
