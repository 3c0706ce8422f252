# Finds SUNDIALS, and refuses one that the libraries cannot serve. Sets SUNGPU_SUNDIALS_CORE, the
# target that they link, and SUNGPU_INDEX_BITS.

include(LinkClosure)

# SUNDIALS 6 rejects a version range that spans two major releases, so none is requested.
find_package(SUNDIALS CONFIG REQUIRED)
if(SUNDIALS_VERSION VERSION_LESS 6.4)
  message(FATAL_ERROR "SUNDIALS 6.4 or later is needed, but ${SUNDIALS_DIR} has ${SUNDIALS_VERSION}")
endif()

set(SUNGPU_SUNDIALS_CORE SUNDIALS::core)
if(SUNDIALS_VERSION VERSION_LESS 7)
  set(SUNGPU_SUNDIALS_CORE SUNDIALS::generic)
endif()

# Its CMake package tells neither precision nor index width, but a header does.
sungpu_link_closure(core PUBLIC ${SUNGPU_SUNDIALS_CORE})
unset(header)
find_file(header sundials/sundials_config.h PATHS ${core_includes} NO_DEFAULT_PATH
  NO_CMAKE_FIND_ROOT_PATH NO_CACHE REQUIRED)
file(STRINGS ${header} settings REGEX "^#define SUNDIALS_([A-Z]+_PRECISION|INT[0-9]+_T) ")
string(REGEX MATCH "SUNDIALS_([A-Z]+)_PRECISION" ignored "${settings}")
string(TOLOWER "${CMAKE_MATCH_1}" precision)
if(NOT precision STREQUAL "double")
  message(FATAL_ERROR "SUNDIALS must be built with SUNDIALS_PRECISION=double, but ${SUNDIALS_DIR} "
    "has ${precision} precision. To halve the memory of the factors, see "
    "SUNLinSol_GpuChol_SetPrecision.")
endif()
string(REGEX MATCH "SUNDIALS_INT([0-9]+)_T" ignored "${settings}")
set(SUNGPU_INDEX_BITS ${CMAKE_MATCH_1})

# What is installed remembers where its dependencies lie, but CMake forgets those inside the checkout.
foreach(library IN LISTS core_libraries)
  cmake_path(IS_PREFIX PROJECT_SOURCE_DIR ${library} inside)
  if(inside AND library MATCHES "^(.*)/[^/]+\\.so[.0-9]*$")
    list(APPEND CMAKE_INSTALL_RPATH ${CMAKE_MATCH_1})
  endif()
endforeach()

# A parent project can then link an integrator, as it can after find_package(SunGpuSparse).
if(NOT PROJECT_IS_TOP_LEVEL)
  get_directory_property(imported IMPORTED_TARGETS)
  list(FILTER imported INCLUDE REGEX "^SUNDIALS::")
  set_property(TARGET ${imported} PROPERTY IMPORTED_GLOBAL TRUE)
endif()
