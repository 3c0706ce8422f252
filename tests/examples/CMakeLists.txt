sungpu_sources(sources .)
sungpu_tests(example_tests ${sources} RUNS battery fronts heat)
