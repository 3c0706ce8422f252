sungpu_sources(sources .)
sungpu_tests(chemistry_tests ${sources} ../integrator/harness/heap.cpp
  LINK chemistry chemistry_all_headers core_text SUNDIALS::cvode SUNDIALS::sunmatrixdense
    $<TARGET_NAME_IF_EXISTS:OpenMP::OpenMP_CXX>)
