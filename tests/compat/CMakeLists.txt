# Apart from the rest, which link the modules of SUNDIALS that these libraries stand in for.
sungpu_tests(compat_tests cusparse_test.cpp magma_test.cpp programs_test.cpp)
target_link_libraries(compat_tests PRIVATE
  cusparse_compat compat_all_headers magma_compat SUNDIALS::cvode)
target_compile_definitions(compat_tests PRIVATE DISABLE_CUSOLVER_DEPRECATED)

# SUNDIALS' own programs, unchanged, from its source folder. Their tests skip if they are not built.
set(SUNDIALS_SOURCE "$ENV{SUNDIALS_SOURCE}" CACHE PATH "SUNDIALS' source folder, for its examples")

# upstream_program(<name> <library> <source>... [LINK <library>...]): the sources are names of
# files, since releases move them about. An example's reference output goes beside the program.
function(upstream_program name library)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" LINK)
  set(sources "")
  set(folders "")
  foreach(file IN LISTS arg_UNPARSED_ARGUMENTS)
    file(GLOB_RECURSE found ${SUNDIALS_SOURCE}/examples/${file} ${SUNDIALS_SOURCE}/test/${file})
    if(NOT found)
      return()
    endif()
    list(GET found 0 source)
    cmake_path(GET source PARENT_PATH folder)
    list(APPEND sources ${source})
    list(APPEND folders ${folder})
  endforeach()

  set(target upstream_${name})
  add_executable(${target} ${sources})
  list(GET sources 0 main)
  set_source_files_properties(${main} PROPERTIES LANGUAGE CUDA)
  set_target_properties(${target} PROPERTIES COMPILE_OPTIONS -w)  # their warnings are not ours
  target_include_directories(${target} PRIVATE ${folders})
  target_link_libraries(${target} PRIVATE SunGpuSparse::${library} SUNDIALS::nveccuda ${arg_LINK})
  add_dependencies(compat_tests ${target})

  cmake_path(REPLACE_EXTENSION main .out OUTPUT_VARIABLE reference)
  if(EXISTS ${reference})
    configure_file(${reference} ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${target}.out COPYONLY)
  endif()
endfunction()

if(SUNGPU_NVECTOR_CUDA AND IS_DIRECTORY "${SUNDIALS_SOURCE}/examples")
  upstream_program(robertson cusparse_compat cvRoberts_block_cusolversp_batchqr.cu
    LINK SUNDIALS::cvode)
  upstream_program(brusselator magma_compat cv_bruss_batched_magma.cpp LINK SUNDIALS::cvode)

  set(on_host SUNDIALS::nvecserial SUNDIALS::sunmatrixdense SUNDIALS::sunmatrixsparse)
  upstream_program(cusparse cusparse_compat test_sunmatrix_cusparse.cu test_sunmatrix.c dreadrb.c
    LINK ${on_host})
  upstream_program(batchqr cusparse_compat test_sunlinsol_cusolversp_batchqr.cu test_sunlinsol.c
    LINK ${on_host})
  upstream_program(magma_matrix magma_compat test_sunmatrix_magmadense.cpp test_sunmatrix.c
    LINK ${on_host})
  upstream_program(magma_solver magma_compat test_sunlinsol_magmadense.cpp test_sunlinsol.c
    LINK ${on_host})
endif()
