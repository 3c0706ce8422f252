# The tests of what is installed. Each builds a user's project in a temporary folder: see check.sh.

set(settings ${CMAKE_CURRENT_BINARY_DIR}/settings-$<CONFIG>.sh)
get_property(libraries GLOBAL PROPERTY SUNGPU_LIBRARIES)
sungpu_file_names(libraries ${libraries})
file(CONFIGURE OUTPUT settings.sh.in @ONLY CONTENT [[
binary_dir='@PROJECT_BINARY_DIR@' configuration='$<CONFIG>'
cmake='@CMAKE_COMMAND@' cpack='@CMAKE_CPACK_COMMAND@' libdir='@CMAKE_INSTALL_LIBDIR@'
sundials_includes='@core_includes@' libraries='@libraries@'
export CC='@CMAKE_C_COMPILER@' CFLAGS='@CMAKE_C_FLAGS@' CXX='@CMAKE_CXX_COMPILER@'
export FC='@CMAKE_Fortran_COMPILER@' CMAKE_GENERATOR='@CMAKE_GENERATOR@'
]])
file(GENERATE OUTPUT ${settings} INPUT ${CMAKE_CURRENT_BINARY_DIR}/settings.sh.in)

function(package_test name)
  add_test(NAME Package.${name} COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/check.sh ${settings} ${ARGN})
  # Every installation rewrites the manifest in the build folder.
  set_tests_properties(Package.${name} PROPERTIES RESOURCE_LOCK manifest SKIP_RETURN_CODE 77)
endfunction()

package_test(ServesAProjectInC installed static)
package_test(ServesAProjectInCFromItsArchive archive)
package_test(ItsProgramsFindTheirMechanisms programs)
package_test(RefusesSinglePrecision single_precision)
package_test(RefusesAnUnsuitableRequest unsuitable_requests)
package_test(HasPkgConfigFiles pkg_config)
if(TARGET SunGpuSparse::fortran)
  package_test(ServesAProjectInFortran fortran)
endif()
if(SUNGPU_SHARED)
  package_test(ServesAProjectInCWithSharedLibraries installed shared)
  package_test(ExportsThePublicFunctions exports)
endif()

add_test(NAME Package.ServesAProjectInCThroughFetchContent
  COMMAND ${CMAKE_COMMAND} -E env cmake=${CMAKE_COMMAND} bash ${CMAKE_CURRENT_SOURCE_DIR}/fetch.sh
          shared -G ${CMAKE_GENERATOR} -DSUNDIALS_DIR=${SUNDIALS_DIR} -DSUNGPU_CUDA=OFF)
set_tests_properties(Package.ServesAProjectInCThroughFetchContent PROPERTIES SKIP_RETURN_CODE 77)

# Never built: it gives clang-tidy the flags for the user's programs.
add_library(consumer_to_lint OBJECT EXCLUDE_FROM_ALL project/cells.c project/consumer.c)
set_target_properties(consumer_to_lint PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_link_libraries(consumer_to_lint PRIVATE
  SunGpuSparse::integrator SunGpuSparse::sunlinsol_gpuchol_cvode SUNDIALS::nvecserial)
if(SUNGPU_CHEMISTRY)
  target_sources(consumer_to_lint PRIVATE project/enumerators.c project/ignition.c)
  target_link_libraries(consumer_to_lint PRIVATE SunGpuSparse::chemistry)
endif()
