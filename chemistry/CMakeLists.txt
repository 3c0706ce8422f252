sungpu_headers(chemistry ROOT . PREFIX chemistry SHARED mechanism.hpp model/*.hpp
  NEEDS core_headers integrator)

sungpu_sources(sources .)
add_library(chemistry STATIC ${sources})
target_link_libraries(chemistry INTERFACE chemistry_headers
  PRIVATE chemistry_all_headers core_text sunmatrix_gpusparse yaml-cpp::yaml-cpp)

install(DIRECTORY ${PROJECT_SOURCE_DIR}/examples/kinetics/data/
  DESTINATION ${CMAKE_INSTALL_DATADIR}/SunGpuSparse)
