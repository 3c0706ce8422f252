# This file is installed, and runs in the user's project.
include(CheckSourceCompiles)

# Finds the major release of SUNDIALS' Fortran modules and their target, or else 0 and nothing. A
# target proves nothing: Debian's names a folder that does not exist, and another compiler may have
# made the modules.
function(sungpu_find_sundials_modules release_variable target_variable)
  set(${release_variable} 0 PARENT_SCOPE)
  set(${target_variable} "" PARENT_SCOPE)
  if(TARGET SUNDIALS::fcore_mod)
    set(found 7 SUNDIALS::fcore_mod fsundials_core_mod)
  elseif(TARGET SUNDIALS::fnvecserial_mod)
    set(found 6 SUNDIALS::fnvecserial_mod fsundials_nvector_mod)
  else()
    return()
  endif()
  list(POP_FRONT found release target module)
  # That target may only stand for the static or the shared library.
  get_target_property(library ${target} INTERFACE_LINK_LIBRARIES)
  if(NOT TARGET "${library}")
    set(library ${target})
  endif()
  get_target_property(CMAKE_REQUIRED_INCLUDES ${library} INTERFACE_INCLUDE_DIRECTORIES)
  foreach(folder IN LISTS CMAKE_REQUIRED_INCLUDES)
    if(NOT EXISTS ${folder})
      return()
    endif()
  endforeach()
  check_source_compiles(Fortran "use ${module}\nend" SUNGPU_SUNDIALS_MODULES_WORK SRC_EXT F90)
  if(SUNGPU_SUNDIALS_MODULES_WORK)
    set(${release_variable} ${release} PARENT_SCOPE)
    set(${target_variable} ${target} PARENT_SCOPE)
  endif()
endfunction()

# Defines SunGpuSparse::fortran, whose modules the user's own compiler builds from their sources. A
# compiled module would serve only one release of one compiler.
function(sungpu_add_fortran sources_dir index_bits)
  set(modules fsunmatrix_gpusparse fsunlinsol_gpuchol fsungpu_integrator)
  set(libraries SunGpuSparse::integrator)
  if(TARGET SunGpuSparse::chemistry)
    list(APPEND modules fsungpu_chemistry)
    list(PREPEND libraries SunGpuSparse::chemistry)
  endif()
  list(TRANSFORM modules REPLACE ".+" "${sources_dir}/\\0_mod.f90")

  # If SUNDIALS has Fortran modules, ours take its types, so that a program can mix the two.
  sungpu_find_sundials_modules(sundials_modules sundials_target)
  list(APPEND libraries ${sundials_target})

  set(module_dir ${CMAKE_CURRENT_BINARY_DIR}/sungpu_modules)
  add_library(sungpu_fortran STATIC EXCLUDE_FROM_ALL
    ${sources_dir}/context.c ${sources_dir}/fsungpu_types_mod.F90 ${modules})
  add_library(SunGpuSparse::fortran ALIAS sungpu_fortran)
  set_target_properties(sungpu_fortran PROPERTIES
    Fortran_MODULE_DIRECTORY ${module_dir} Fortran_FORMAT FREE POSITION_INDEPENDENT_CODE ON)
  target_include_directories(sungpu_fortran PUBLIC ${module_dir})
  target_compile_definitions(sungpu_fortran PRIVATE
    SUNGPU_INDEX_BITS=${index_bits} SUNGPU_SUNDIALS_MODULES=${sundials_modules})
  target_link_libraries(sungpu_fortran PUBLIC ${libraries})
  file(MAKE_DIRECTORY ${module_dir})
endfunction()
