sungpu_sources(sources .)
sungpu_tests(matrix_tests ${sources} RUNS bench
  LINK matrix_market SUNDIALS::nvecmanyvector SUNDIALS::sunmatrixsparse)
