# The harness evaluates the models, so it is optimised even where the tests are not.
sungpu_sources(harness functors harness)
add_library(integrator_harness STATIC ${harness})
target_compile_options(integrator_harness PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O1>)
target_link_libraries(integrator_harness PUBLIC integrator test_common
  PRIVATE SUNDIALS::cvode SUNDIALS::ida SUNDIALS::sunlinsoldense)

sungpu_sources(sources .)
list(REMOVE_ITEM sources ${harness})
sungpu_tests(integrator_tests ${sources} LINK integrator_harness
  $<TARGET_NAME_IF_EXISTS:OpenMP::OpenMP_CXX>)
