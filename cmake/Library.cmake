include(PkgConfigFile)
include(SharedLibrary)

# sungpu_library(<name> SOURCES ... CUDA_SOURCES ...): one of the installed libraries, from the
# include/ and src/ of the current folder. It makes these targets:
#
#   <name>                the static library; give it options and dependencies in this same folder
#   <name>_shared         the shared library, of the same objects and with the same dependencies
#   SunGpuSparse::<name>  the one of the two that BUILD_SHARED_LIBS chooses
#   <name>_internals      its private headers, for the other libraries and for tests
function(sungpu_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;CUDA_SOURCES")
  add_library(${name} STATIC ${arg_SOURCES})
  target_include_directories(${name} PUBLIC
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)

  add_library(${name}_internals INTERFACE)
  target_include_directories(${name}_internals INTERFACE src)
  target_compile_definitions(${name}_internals INTERFACE
    SUNGPU_HAVE_CUDA=$<BOOL:${SUNGPU_CUDA}>
    SUNGPU_HAVE_NVECTOR_CUDA=$<BOOL:${SUNGPU_NVECTOR_CUDA}>)
  target_link_libraries(${name} PRIVATE $<BUILD_INTERFACE:${name}_internals> Threads::Threads)
  # The accuracy checks need infinities, NaN and sums in their written order, whatever a parent
  # project asks for.
  target_compile_options(${name} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-fno-fast-math>
    $<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-fno-fast-math>)
  if(OpenMP_CXX_FOUND)
    target_compile_options(${name} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:SHELL:${OpenMP_CXX_FLAGS}>")
    # By library rather than by target, so that a consumer in plain C can link it. GCC's goes by name,
    # since its file lies in a folder of this very release, and every other release finds its own.
    if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
      target_link_libraries(${name} PRIVATE ${OpenMP_CXX_LIB_NAMES})
    else()
      target_link_libraries(${name} PRIVATE ${OpenMP_CXX_LIBRARIES})
    endif()
  endif()
  if(SUNGPU_CUDA)
    target_sources(${name} PRIVATE ${arg_CUDA_SOURCES})
    target_link_libraries(${name} PRIVATE CUDA::cudart)
  endif()
  # A C program is linked by the C driver, which leaves out the C++ runtime.
  set(cxx_runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
  list(REMOVE_ITEM cxx_runtime ${CMAKE_C_IMPLICIT_LINK_LIBRARIES})
  target_link_libraries(${name} PRIVATE ${cxx_runtime})

  set_property(GLOBAL APPEND PROPERTY SUNGPU_LIBRARIES ${name})
  install(TARGETS ${name} EXPORT SunGpuSparse-static)
  install(DIRECTORY include/ TYPE INCLUDE)
  if(SUNGPU_SHARED)
    sungpu_add_shared(${name})
    # Linked with -ffast-math, it would turn off gradual underflow in every program that loads it.
    target_link_options(${name}_shared PRIVATE $<HOST_LINK:-fno-fast-math>)
  endif()
  sungpu_add_alias(${name})
  cmake_language(EVAL CODE "cmake_language(DEFER CALL sungpu_finish_library ${name})")
endfunction()

function(sungpu_add_alias name)
  set(chosen ${name})
  if(BUILD_SHARED_LIBS AND (SUNGPU_TESTS OR SUNGPU_BENCHMARKS))
    # A program that calls internal functions says so, and gets the static libraries throughout.
    set(chosen ${name}_either)
    add_library(${chosen} INTERFACE)
    target_link_libraries(${chosen} INTERFACE
      $<IF:$<BOOL:$<TARGET_PROPERTY:SUNGPU_CALLS_INTERNALS>>,${name},${name}_shared>)
  elseif(BUILD_SHARED_LIBS)
    set(chosen ${name}_shared)
  endif()
  add_library(SunGpuSparse::${name} ALIAS ${chosen})
endfunction()

# Runs at the end of the library's folder, when its dependencies are all known.
function(sungpu_finish_library name)
  # A static library links the static ones, whatever their aliases stand for.
  foreach(property LINK_LIBRARIES INTERFACE_LINK_LIBRARIES)
    get_property(items TARGET ${name} PROPERTY ${property})
    string(REPLACE "SunGpuSparse::" "" items "${items}")
    set_property(TARGET ${name} PROPERTY ${property} ${items})
  endforeach()
  # CMake marks a private dependency as such only if it is a name. Public ones are all targets.
  get_property(items TARGET ${name} PROPERTY INTERFACE_LINK_LIBRARIES)
  list(TRANSFORM items REPLACE "^/.*" "$<LINK_ONLY:\\0>")
  set_property(TARGET ${name} PROPERTY INTERFACE_LINK_LIBRARIES ${items})
  if(SUNGPU_SHARED)
    sungpu_finish_shared(${name})
  endif()
  sungpu_install_pkg_config(${name})
endfunction()
