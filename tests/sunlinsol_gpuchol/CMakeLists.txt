# A new file joins unit_tests by itself, unless it lies in sundials/ or is named below.

set(heap direct/heap_test.cpp)
set(plan_cache symbolic/plan_cache_test.cpp)
set(hostile_helpers pivoting/hostile_blocks.cpp pivoting/judging.cpp)
set(hostile ${hostile_helpers} pivoting/hostile_test.cpp pivoting/search_test.cpp
  queued/block_pool_test.cpp)
set(cvode_ida direct/options_test.cpp jacobian/jacobian_test.cpp sundials/ida_test.cpp)

sungpu_sources(integrators sundials)
sungpu_sources(rest .)
list(REMOVE_ITEM rest ${heap} ${plan_cache} ${hostile} ${cvode_ida} ${integrators})
list(REMOVE_ITEM integrators ${cvode_ida})

sungpu_tests(unit_tests ${rest} LINK matrix_market SuiteSparseParts::CHOLMOD SUNDIALS::cvode
  SUNDIALS::nvecmanyvector SUNDIALS::sunlinsolpcg SUNDIALS::sunlinsolspbcgs
  SUNDIALS::sunlinsolspfgmr SUNDIALS::sunlinsolspgmr SUNDIALS::sunlinsolsptfqmr)
sungpu_tests(heap_tests ${heap})
sungpu_tests(plan_cache_tests ${plan_cache})
sungpu_tests(hostile_tests ${hostile})
set_source_files_properties(${hostile_helpers} PROPERTIES
  COMPILE_OPTIONS $<IF:$<CONFIG:Release>,-O3,-O1>)

# CVODES and IDAS have the same symbols as CVODE and IDA, so each pair needs a program of its own.
sungpu_tests(cvode_ida_tests ${cvode_ida} sundials/dense_test.cpp LINK
  sunlinsol_gpuchol_cvode sunlinsol_gpuchol_ida SUNDIALS::sunlinsoldense SUNDIALS::sunlinsolspgmr)
target_compile_definitions(cvode_ida_tests PRIVATE WITH_SENSITIVITIES=0)

if(TARGET SUNDIALS::arkode AND TARGET SUNDIALS::cvodes AND TARGET SUNDIALS::idas
    AND TARGET SUNDIALS::kinsol)
  sungpu_tests(sundials_tests ${integrators} LINK sunlinsol_gpuchol_arkode
    sunlinsol_gpuchol_cvodes sunlinsol_gpuchol_idas SUNDIALS::kinsol SUNDIALS::sunlinsoldense)
  target_compile_definitions(sundials_tests PRIVATE WITH_SENSITIVITIES=1)
else()
  message(STATUS "This SUNDIALS lacks ARKODE, CVODES, IDAS or KINSOL: their tests are left out")
endif()
