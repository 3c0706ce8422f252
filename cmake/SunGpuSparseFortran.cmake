# Defines SunGpuSparse::fortran, whose modules the user's own compiler builds from their sources. A
# compiled module would serve only one release of one compiler. This file is installed.
function(sungpu_add_fortran sources_dir index_bits)
  set(modules fsunmatrix_gpusparse fsunlinsol_gpuchol fsungpu_integrator)
  set(libraries SunGpuSparse::integrator)
  if(TARGET SunGpuSparse::chemistry)
    list(APPEND modules fsungpu_chemistry)
    list(PREPEND libraries SunGpuSparse::chemistry)
  endif()
  list(TRANSFORM modules REPLACE ".+" "${sources_dir}/\\0_mod.f90")

  # If SUNDIALS has Fortran modules, ours take its types, so that a program can mix the two.
  set(sundials_modules 0)
  if(TARGET SUNDIALS::fcore_mod)
    set(sundials_modules 7)
    list(APPEND libraries SUNDIALS::fcore_mod)
  elseif(TARGET SUNDIALS::fnvecserial_mod)
    set(sundials_modules 6)
    list(APPEND libraries SUNDIALS::fnvecserial_mod)
  endif()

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
