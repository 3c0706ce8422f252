# What the programs and the benchmark need beyond the installed libraries.

find_package(CLI11 CONFIG REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc data)
find_package(LibCsv REQUIRED)

# sungpu_optimise_lightly(<file>...), for files that read a command line. They are mostly CLI11,
# which takes far longer to optimise in full than any program spends in it.
function(sungpu_optimise_lightly)
  set_property(SOURCE ${ARGN} APPEND PROPERTY
    COMPILE_OPTIONS $<$<CONFIG:Release>:-O1> $<$<CONFIG:Quick,Sanitize>:-O0>)
endfunction()
