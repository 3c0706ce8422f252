install(DIRECTORY ./ DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/sungpu/fortran
  FILES_MATCHING PATTERN "*.f90" PATTERN "*.F90" PATTERN "*.c" PATTERN __pycache__ EXCLUDE)

if(CMAKE_Fortran_COMPILER_LOADED)
  include(SunGpuSparseFortran)
  sungpu_add_fortran(${CMAKE_CURRENT_SOURCE_DIR} ${SUNGPU_INDEX_BITS})
endif()
