# manual_program(<test> <page name> <libraries> <value>...)
#
# Builds the program on a page of the user's guide, which holds its only copy. The test compares the
# program's output, and the output that the page shows, with the values.
function(manual_program test name libraries)
  set(page ${PROJECT_SOURCE_DIR}/docs/guide/${name}.md)
  set(language c)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${name}.c)
  if(name STREQUAL fortran)
    set(language fortran)
    set(source ${CMAKE_CURRENT_BINARY_DIR}/${name}.f90)
  endif()
  set(extract ${CMAKE_CURRENT_SOURCE_DIR}/ExtractProgram.cmake)
  add_custom_command(OUTPUT ${source} DEPENDS ${page} ${extract} VERBATIM
    COMMAND ${CMAKE_COMMAND} -DPAGE=${page} -DLANGUAGE=${language} -DSOURCE=${source} -P ${extract})
  add_executable(manual_${name} ${source})
  set_target_properties(manual_${name} PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
  target_link_libraries(manual_${name} PRIVATE ${libraries})
  add_test(NAME Manual.${test}
    COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/check_output.sh $<TARGET_FILE:manual_${name}> ${page} ${ARGN})
endfunction()

# The first two rows, for t = 40, are from SciPy's Radau method at a relative tolerance of 1e-12.
# The third is the published solution at t = 1e11 of the problem ROBER, in the Test Set for IVP
# Solvers. The fourth is the limit for long times: y1 = 10 / (3 k^2 t) and y2 = k y1 / 1e4.
manual_program(TheTutorialSolvesRobertsonsProblem tutorial
  "SunGpuSparse::sunlinsol_gpuchol_cvode;SUNDIALS::cvode;SUNDIALS::nvecserial"
  7.158271e-1 9.185535e-6 2.841637e-1
  5.801421e-1 1.029678e-5 4.198477e-1
  2.083340e-8 8.333361e-14 1
  5.208333e-9 4.166667e-14 1)

if(TARGET SunGpuSparse::fortran)
  manual_program(TheFortranProgramSolvesRobertsonsProblem fortran SunGpuSparse::fortran
    7.158271e-1 9.185535e-6 2.841637e-1
    5.801421e-1 1.029678e-5 4.198477e-1)
endif()

# The closed form at t = 1 is u = 1 / (1 + k) and v = u^2, for k = 1 and k = 1000.
manual_program(TheIdaProgramMatchesItsClosedForm ida
  "SunGpuSparse::sunlinsol_gpuchol_ida;SUNDIALS::ida;SUNDIALS::nvecserial"
  0.5 0.25
  9.990010e-4 9.980030e-7)

# The temperatures are from Cantera 3.2.0, at a relative tolerance of 1e-12.
manual_program(TheChemistryProgramMatchesCantera chemistry SunGpuSparse::chemistry
  1300.529 2772.725)

set(check_links bash ${CMAKE_CURRENT_SOURCE_DIR}/check_links.sh)
add_test(NAME Manual.EveryLinkHasItsTarget
  COMMAND ${check_links} README.md CHANGELOG.md docs WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})

file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/links.md
  "# It's here\n[a](#its-here) [b](absent.md) [c](links.md#code)\n```sh\n# code [d](ignored)\n```\n")
add_test(NAME Manual.TheLinkCheckFindsEachKindOfFault COMMAND ${check_links} links.md)
set_tests_properties(Manual.TheLinkCheckFindsEachKindOfFault PROPERTIES PASS_REGULAR_EXPRESSION
  "^links.md: absent.md leads to no file\nlinks.md: links.md#code leads to no heading\n$")
