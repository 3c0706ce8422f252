sungpu_sources(sources .)
sungpu_tests(chemistry_tests ${sources} LINK chemistry)
