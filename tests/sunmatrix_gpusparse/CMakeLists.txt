sungpu_sources(sources .)
sungpu_tests(matrix_tests ${sources} RUNS mtxsolve
  LINK matrix_market SUNDIALS::nvecmanyvector SUNDIALS::sunmatrixsparse)
