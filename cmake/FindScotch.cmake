# Finds Scotch as Scotch::Scotch; not every distribution ships its own CMake package.

find_path(Scotch_INCLUDE_DIR scotch.h HINTS ${SunGpuSparse_PREFIX_HINTS}
  PATH_SUFFIXES scotch include/scotch include)
find_library(Scotch_LIBRARY scotch HINTS ${SunGpuSparse_PREFIX_HINTS} PATH_SUFFIXES lib lib64)
find_library(Scotch_ERROR_LIBRARY scotcherr HINTS ${SunGpuSparse_PREFIX_HINTS}
  PATH_SUFFIXES lib lib64)
if(Scotch_INCLUDE_DIR)
  file(STRINGS "${Scotch_INCLUDE_DIR}/scotch.h" Scotch_VERSION REGEX "^#define SCOTCH_VERSION +[0-9]")
  string(REGEX MATCH "[0-9]+" Scotch_VERSION "${Scotch_VERSION}")
endif()

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(Scotch
  REQUIRED_VARS Scotch_LIBRARY Scotch_ERROR_LIBRARY Scotch_INCLUDE_DIR
  VERSION_VAR Scotch_VERSION
  REASON_FAILURE_MESSAGE "Install Scotch (libscotch-dev), or add it to CMAKE_PREFIX_PATH")

if(Scotch_FOUND AND NOT TARGET Scotch::Scotch)
  add_library(Scotch::Scotch UNKNOWN IMPORTED)
  set_target_properties(Scotch::Scotch PROPERTIES
    IMPORTED_LOCATION "${Scotch_LIBRARY}"
    INTERFACE_INCLUDE_DIRECTORIES "${Scotch_INCLUDE_DIR}"
    INTERFACE_LINK_LIBRARIES "${Scotch_ERROR_LIBRARY}")
endif()
