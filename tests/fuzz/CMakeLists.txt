if(NOT CMAKE_CXX_COMPILER_ID MATCHES Clang OR SUNGPU_CUDA OR NOT SUNGPU_EXAMPLES)
  message(FATAL_ERROR "SUNGPU_FUZZ needs clang++ as the compiler, SUNGPU_CUDA off and SUNGPU_EXAMPLES on")
endif()

set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)

# PUBLIC, so that the fuzzers themselves are checked too. Checked loops do not vectorise, of which
# clang would warn.
foreach(library sungpu_core sungpu_text sunmatrix_gpusparse support chemistry reactor_integrators cases_file matrix_market)
  target_compile_options(${library} PUBLIC
    ${sanitizers} -fsanitize=fuzzer-no-link -O1 -gline-tables-only -Wno-pass-failed)
  target_compile_definitions(${library} PUBLIC _GLIBCXX_ASSERTIONS)
  target_link_options(${library} PUBLIC ${sanitizers})
endforeach()

function(add_fuzzer name)
  add_executable(fuzz_${name} ${name}.cpp)
  target_include_directories(fuzz_${name} PRIVATE ..)
  target_link_libraries(fuzz_${name} PRIVATE ${ARGN} -fsanitize=fuzzer)
endfunction()

add_fuzzer(cases cases_file)
add_fuzzer(matrix_market matrix_market)
add_fuzzer(mechanism chemistry chemistry_headers support)
add_fuzzer(network chemistry chemistry_all_headers core_text)
add_fuzzer(pattern support)
add_fuzzer(states cases_file)
