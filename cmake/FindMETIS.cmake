# Finds METIS 5 as METIS::METIS; it ships no CMake package of its own.

find_path(METIS_INCLUDE_DIR metis.h HINTS ${SunGpuSparse_PREFIX_HINTS} PATH_SUFFIXES include)
find_library(METIS_LIBRARY metis HINTS ${SunGpuSparse_PREFIX_HINTS} PATH_SUFFIXES lib lib64)

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(METIS REQUIRED_VARS METIS_LIBRARY METIS_INCLUDE_DIR
  REASON_FAILURE_MESSAGE "Install METIS (libmetis-dev), or add it to CMAKE_PREFIX_PATH")

if(METIS_FOUND AND NOT TARGET METIS::METIS)
  add_library(METIS::METIS UNKNOWN IMPORTED)
  set_target_properties(METIS::METIS PROPERTIES
    IMPORTED_LOCATION "${METIS_LIBRARY}"
    INTERFACE_INCLUDE_DIRECTORIES "${METIS_INCLUDE_DIR}")
endif()
