# Finds SuiteSparse's libraries as SuiteSparseParts::<component>; before release 7 it ships no CMake
# package of its own.

foreach(part IN LISTS SuiteSparseParts_FIND_COMPONENTS)
  string(TOLOWER ${part} name)
  find_path(${part}_INCLUDE_DIR ${name}.h HINTS ${SunGpuSparse_PREFIX_HINTS}
    PATH_SUFFIXES suitesparse include/suitesparse include)
  find_library(${part}_LIBRARY ${name} HINTS ${SunGpuSparse_PREFIX_HINTS} PATH_SUFFIXES lib lib64)
  if(${part}_INCLUDE_DIR AND ${part}_LIBRARY)
    set(SuiteSparseParts_${part}_FOUND TRUE)
    if(NOT TARGET SuiteSparseParts::${part})
      add_library(SuiteSparseParts::${part} UNKNOWN IMPORTED)
      set_target_properties(SuiteSparseParts::${part} PROPERTIES
        IMPORTED_LOCATION "${${part}_LIBRARY}"
        INTERFACE_INCLUDE_DIRECTORIES "${${part}_INCLUDE_DIR}")
    endif()
  endif()
endforeach()

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(SuiteSparseParts HANDLE_COMPONENTS
  REASON_FAILURE_MESSAGE "Install SuiteSparse (libsuitesparse-dev), or add it to CMAKE_PREFIX_PATH")
