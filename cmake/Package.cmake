# Installs what find_package(SunGpuSparse) needs, and the licence. Include it after the last library.

include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/SunGpuSparse)
get_property(libraries GLOBAL PROPERTY SUNGPU_LIBRARIES)

set(kinds static)
if(SUNGPU_SHARED)
  sungpu_add_exports()
  list(APPEND kinds shared)
endif()
set(default_kind static)
if(BUILD_SHARED_LIBS)
  set(default_kind shared)
endif()
foreach(kind IN LISTS kinds)
  install(EXPORT SunGpuSparse-${kind} NAMESPACE SunGpuSparse:: DESTINATION ${package_dir})
endforeach()

# The folders in which this build found what the static libraries need.
set(dependency_prefixes "")
foreach(part AMD BTF KLU Scotch)
  string(REGEX REPLACE "/include(/.*)?$" "" prefix "${${part}_INCLUDE_DIR}")
  list(APPEND dependency_prefixes ${prefix})
endforeach()
list(REMOVE_DUPLICATES dependency_prefixes)
list(REMOVE_ITEM dependency_prefixes /usr)

configure_package_config_file(cmake/SunGpuSparseConfig.cmake.in SunGpuSparseConfig.cmake
  INSTALL_DESTINATION ${package_dir} PATH_VARS CMAKE_INSTALL_INCLUDEDIR)
# Every release keeps the interface of those before it.
write_basic_package_version_file(SunGpuSparseConfigVersion.cmake COMPATIBILITY AnyNewerVersion)

install(FILES
  ${PROJECT_BINARY_DIR}/SunGpuSparseConfig.cmake
  ${PROJECT_BINARY_DIR}/SunGpuSparseConfigVersion.cmake
  cmake/FindScotch.cmake
  cmake/FindSuiteSparseParts.cmake
  cmake/SunGpuSparseFortran.cmake
  DESTINATION ${package_dir})
# Not CMAKE_INSTALL_DOCDIR, which a parent project names after itself.
set(doc_dir ${CMAKE_INSTALL_DATAROOTDIR}/doc/SunGpuSparse)
install(FILES CHANGELOG.md LICENSE README.md DESTINATION ${doc_dir})
install(DIRECTORY docs DESTINATION ${doc_dir})
