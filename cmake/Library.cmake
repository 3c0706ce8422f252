include(PkgConfigFile)
include(SharedLibrary)

# The compiler's settings for all code that ends up in an installed library.
function(sungpu_compile_as_library target)
  # The accuracy checks need infinities, NaN and sums in their written order, whatever a parent
  # project asks for.
  target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-fno-fast-math>
    $<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-fno-fast-math>)
  # From release 7, every header of a SUNDIALS with MPI includes mpi.h. Its C++ bindings would leave
  # references in each of our object files, to a library that a program in C does not link.
  target_compile_definitions(${target} PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
  target_link_libraries(${target} PRIVATE Threads::Threads)
  if(OpenMP_CXX_FOUND)
    target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:SHELL:${OpenMP_CXX_FLAGS}>")
    # By library rather than by target, so that a consumer in plain C can link it. GCC's goes by name,
    # since its file lies in a folder of this very release, and every other release finds its own.
    if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
      target_link_libraries(${target} PRIVATE ${OpenMP_CXX_LIB_NAMES})
    else()
      target_link_libraries(${target} PRIVATE ${OpenMP_CXX_LIBRARIES})
    endif()
  endif()
  if(SUNGPU_CUDA)
    target_link_libraries(${target} PRIVATE CUDA::cudart)
  endif()
endfunction()

# sungpu_library(<name> SOURCES <file>... [OBJECTS <object>...] HEADERS <target>)
#
# Defines one of the installed libraries. Its public headers are the include/ of the current folder,
# and HEADERS gives it its private ones; see Parts.cmake. This makes three targets:
#
#   <name>                the static library; give it options and dependencies in this same folder
#   <name>_shared         the shared library, of the same objects and with the same dependencies
#   SunGpuSparse::<name>  the one of the two that BUILD_SHARED_LIBS chooses
function(sungpu_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" HEADERS "SOURCES;OBJECTS")
  add_library(${name} STATIC ${arg_SOURCES} ${arg_OBJECTS})
  target_include_directories(${name} PUBLIC
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  target_link_libraries(${name} PRIVATE $<BUILD_INTERFACE:${arg_HEADERS}>)
  sungpu_compile_as_library(${name})
  # A C program is linked by the C driver, which leaves out the C++ runtime.
  set(cxx_runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
  list(REMOVE_ITEM cxx_runtime ${CMAKE_C_IMPLICIT_LINK_LIBRARIES})
  target_link_libraries(${name} PRIVATE ${cxx_runtime})

  set_property(GLOBAL APPEND PROPERTY SUNGPU_LIBRARIES ${name})
  install(TARGETS ${name} EXPORT SunGpuSparse-static)
  install(DIRECTORY include/ TYPE INCLUDE)
  if(SUNGPU_SHARED)
    sungpu_add_shared(${name} ${arg_OBJECTS})
    # Linked with -ffast-math, it would turn off gradual underflow in every program that loads it.
    target_link_options(${name}_shared PRIVATE $<HOST_LINK:-fno-fast-math>)
  endif()
  if(BUILD_SHARED_LIBS)
    add_library(SunGpuSparse::${name} ALIAS ${name}_shared)
  else()
    add_library(SunGpuSparse::${name} ALIAS ${name})
  endif()
  cmake_language(EVAL CODE "cmake_language(DEFER CALL sungpu_finish_library ${name})")
endfunction()

# Runs at the end of the library's folder, when its dependencies are all known.
function(sungpu_finish_library name)
  # CMake marks a private dependency as such only if it is a name. Public ones are all targets.
  get_property(items TARGET ${name} PROPERTY INTERFACE_LINK_LIBRARIES)
  list(TRANSFORM items REPLACE "^/.*" "$<LINK_ONLY:\\0>")
  set_property(TARGET ${name} PROPERTY INTERFACE_LINK_LIBRARIES ${items})
  if(SUNGPU_SHARED)
    sungpu_finish_shared(${name})
  endif()
  sungpu_install_pkg_config(${name})
endfunction()
