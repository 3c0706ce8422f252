# The package sungpusparse. pip installs the component "python" into a wheel, and the tests import
# the same files from python/ in the build folder.

if(NOT SUNGPU_CHEMISTRY)
  message(FATAL_ERROR "The Python package has the chemistry: set SUNGPU_CHEMISTRY")
endif()
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

sungpu_sources(sources native)
nanobind_add_module(python_native NB_SUPPRESS_WARNINGS ${sources})
target_compile_options(nanobind-static PRIVATE -w)  # Our warnings are not for its code.
sungpu_compile_as_library(python_native)
target_include_directories(python_native PRIVATE .)
target_compile_definitions(python_native PRIVATE SUNGPU_PACKAGE_VERSION="${PROJECT_VERSION}")
target_link_libraries(python_native PRIVATE chemistry chemistry_headers solver_headers)
if(SUNGPU_CUDA)
  target_link_libraries(python_native PRIVATE CUDA::nvrtc)
endif()
# Another module of the process may have a SUNDIALS of its own, as Cantera has.
target_link_options(python_native PRIVATE $<HOST_LINK:LINKER:--exclude-libs,ALL>)

set(package ${PROJECT_BINARY_DIR}/python/sungpusparse)
set_target_properties(python_native PROPERTIES
  OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package}
  INSTALL_RPATH $ORIGIN/lib INSTALL_RPATH_USE_LINK_PATH ON)

# add_to_package(<folder of the package> <file>...)
function(add_to_package folder)
  file(MAKE_DIRECTORY ${package}/${folder})
  foreach(file IN LISTS ARGN)
    cmake_path(GET file FILENAME name)
    file(CREATE_LINK ${file} ${package}/${folder}/${name} SYMBOLIC)
  endforeach()
  install(FILES ${ARGN} DESTINATION sungpusparse/${folder} COMPONENT python EXCLUDE_FROM_ALL)
endfunction()

foreach(folder . _tracing _code)
  set(source ${CMAKE_CURRENT_SOURCE_DIR}/sungpusparse/${folder})
  file(GLOB files CONFIGURE_DEPENDS ${source}/*.py ${source}/*.pyi ${source}/py.typed)
  add_to_package(${folder} ${files})
endforeach()
set(data ${PROJECT_SOURCE_DIR}/examples/kinetics/data)
add_to_package(data ${data}/gri30.yaml ${data}/h2o2.yaml ${data}/README.md)

# What NVRTC compiles with each model.
file(GLOB control CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/integrator/include/sungpu/cell/*.hpp)
file(GLOB kernels CONFIGURE_DEPENDS kernels/*.cuh)
add_to_package(include ${kernels})
add_to_package(include/sungpu/cell ${control})
add_to_package(include/sunlinsol
  ${PROJECT_SOURCE_DIR}/sunlinsol_gpuchol/include/sunlinsol/sungpu_small_lu.hpp)

if(SKBUILD)
  include(WheelLibraries)
endif()
