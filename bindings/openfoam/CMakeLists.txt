# The plug-in for OpenFOAM. It is a project of its own, which uses an installed SunGpuSparse and the
# OpenFOAM whose environment is active. scripts/openfoam builds both.
cmake_minimum_required(VERSION 3.22)
project(SunGpuSparseOpenFoam LANGUAGES CXX)

if(NOT DEFINED ENV{WM_PROJECT_DIR} OR NOT DEFINED ENV{FOAM_API})
  message(FATAL_ERROR "No OpenFOAM of openfoam.com is active: source its etc/bashrc")
endif()
if(NOT "$ENV{WM_PRECISION_OPTION}" STREQUAL DP)
  message(FATAL_ERROR "The plug-in needs OpenFOAM in double precision, not $ENV{WM_PRECISION_OPTION}")
endif()

find_package(SunGpuSparse REQUIRED)
find_package(fmt CONFIG REQUIRED)
find_package(OpenMP REQUIRED)

# conda-forge's package keeps the sources among its headers.
find_path(foam_sources OpenFOAM/lnInclude/foamVersion.H REQUIRED NO_DEFAULT_PATH
  PATHS $ENV{WM_PROJECT_DIR} PATH_SUFFIXES src include/OpenFOAM-$ENV{FOAM_API}/src)
set(modules OpenFOAM OSspecific/POSIX ODE finiteVolume meshTools transportModels/compressible
  thermophysicalModels/basic thermophysicalModels/specie thermophysicalModels/reactionThermo
  thermophysicalModels/thermophysicalProperties thermophysicalModels/chemistryModel)
list(TRANSFORM modules REPLACE ".+" "${foam_sources}/\\0/lnInclude")

add_library(sungpuChemistry SHARED cells.cpp mechanism.cpp solvers.cpp)
target_compile_features(sungpuChemistry PRIVATE cxx_std_17)
target_include_directories(sungpuChemistry SYSTEM PRIVATE ${modules})
target_compile_definitions(sungpuChemistry PRIVATE
  OPENFOAM=$ENV{FOAM_API} WM_DP WM_LABEL_SIZE=$ENV{WM_LABEL_SIZE} NoRepository)
target_compile_options(sungpuChemistry PRIVATE -Wall -Wextra -Wpedantic -Wshadow
  $<$<BOOL:${SUNGPU_WERROR}>:-Werror>)
target_link_libraries(sungpuChemistry PRIVATE SunGpuSparse::chemistry fmt::fmt OpenMP::OpenMP_CXX)
foreach(name chemistryModel reactionThermophysicalModels specie finiteVolume OpenFOAM)
  find_library(foam_${name} ${name} REQUIRED NO_DEFAULT_PATH PATHS $ENV{FOAM_LIBBIN})
  target_link_libraries(sungpuChemistry PRIVATE ${foam_${name}})
endforeach()

set_target_properties(sungpuChemistry PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS sungpuChemistry LIBRARY DESTINATION .)
