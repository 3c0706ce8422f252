# Each file here is one test for CTest. pytest lists what it has skipped, and why.

if(NOT SUNGPU_PYTHON)
  add_test(NAME Python.All COMMAND ${CMAKE_COMMAND} -E echo "Skipped: SUNGPU_PYTHON is off")
  set_tests_properties(Python.All PROPERTIES SKIP_REGULAR_EXPRESSION Skipped)
  return()
endif()

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter)
file(GLOB files CONFIGURE_DEPENDS test_*.py)
foreach(file IN LISTS files)
  string(REGEX REPLACE ".*/test_(.*)\\.py" "Python.\\1" name ${file})
  add_test(NAME ${name} COMMAND ${Python_EXECUTABLE} -B -m pytest -q -rs -p no:cacheprovider ${file})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python)
endforeach()
