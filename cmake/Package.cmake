# Installs what find_package(SunGpuSparse) needs.

include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/SunGpuSparse)
get_property(libraries GLOBAL PROPERTY SUNGPU_LIBRARIES)

configure_package_config_file(cmake/SunGpuSparseConfig.cmake.in SunGpuSparseConfig.cmake
  INSTALL_DESTINATION ${package_dir})
# Every release keeps the interface of those before it.
write_basic_package_version_file(SunGpuSparseConfigVersion.cmake COMPATIBILITY AnyNewerVersion)

install(EXPORT SunGpuSparseTargets NAMESPACE SunGpuSparse:: DESTINATION ${package_dir})
install(FILES
  ${PROJECT_BINARY_DIR}/SunGpuSparseConfig.cmake
  ${PROJECT_BINARY_DIR}/SunGpuSparseConfigVersion.cmake
  cmake/FindMETIS.cmake
  cmake/FindSuiteSparseParts.cmake
  DESTINATION ${package_dir})
