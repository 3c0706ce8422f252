# sungpu_library(<name> SOURCES ... CUDA_SOURCES ...): one of the installed libraries, from the
# include/ and src/ of the current folder. <name>_internals adds its private headers, for the other
# library and for tests.
function(sungpu_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;CUDA_SOURCES")
  add_library(${name} ${arg_SOURCES})
  add_library(SunGpuSparse::${name} ALIAS ${name})
  set_target_properties(${name} PROPERTIES
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
  target_include_directories(${name} PUBLIC
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)

  add_library(${name}_internals INTERFACE)
  target_include_directories(${name}_internals INTERFACE src)
  target_compile_definitions(${name}_internals INTERFACE
    SUNGPU_HAVE_CUDA=$<BOOL:${SUNGPU_CUDA}>
    SUNGPU_HAVE_NVECTOR_CUDA=$<BOOL:${SUNGPU_NVECTOR_CUDA}>)
  target_link_libraries(${name} PRIVATE $<BUILD_INTERFACE:${name}_internals> Threads::Threads)
  if(OpenMP_CXX_FOUND)
    # By library rather than by target, so that a consumer in plain C can link it.
    target_compile_options(${name} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:SHELL:${OpenMP_CXX_FLAGS}>")
    target_link_libraries(${name} PRIVATE ${OpenMP_CXX_LIBRARIES})
  endif()
  if(SUNGPU_CUDA)
    target_sources(${name} PRIVATE ${arg_CUDA_SOURCES})
    target_link_libraries(${name} PRIVATE CUDA::cudart)
  endif()
  # A C program is linked by the C driver, which leaves out the C++ runtime.
  if(NOT BUILD_SHARED_LIBS)
    set(cxx_runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
    list(REMOVE_ITEM cxx_runtime ${CMAKE_C_IMPLICIT_LINK_LIBRARIES})
    target_link_libraries(${name} PRIVATE ${cxx_runtime})
  endif()

  set_property(GLOBAL APPEND PROPERTY SUNGPU_LIBRARIES ${name})
  install(TARGETS ${name} EXPORT SunGpuSparseTargets)
  install(DIRECTORY include/ TYPE INCLUDE)
endfunction()
