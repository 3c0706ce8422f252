# The files that read a command line are mostly CLI11, which takes far longer to optimise in full
# than any program spends in it.

# sungpu_optimise_lightly(<folder> <file>...)
function(sungpu_optimise_lightly folder)
  list(TRANSFORM ARGN PREPEND "${PROJECT_SOURCE_DIR}/${folder}/" OUTPUT_VARIABLE files)
  set_property(SOURCE ${files} DIRECTORY "${PROJECT_SOURCE_DIR}/${folder}" APPEND PROPERTY
    COMPILE_OPTIONS $<$<CONFIG:Release>:-O1> $<$<CONFIG:Quick,Sanitize>:-O0>)
endfunction()

if(SUNGPU_EXAMPLES)
  sungpu_optimise_lightly(examples
    battery/main.cpp fronts/main.cpp heat/main.cpp mtxsolve/main.cpp reactors/main.cpp
    reactors/options.cpp)
endif()
if(SUNGPU_BENCHMARKS)
  sungpu_optimise_lightly(benchmarks main.cpp ranks.cpp)
endif()
