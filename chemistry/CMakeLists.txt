sungpu_headers(chemistry ROOT . PREFIX chemistry
  SHARED mechanism.hpp network.hpp advance/*.hpp model/*.hpp reader/data_path.hpp
  NEEDS matrix_headers)

sungpu_sources(sources .)
sungpu_library(chemistry
  SOURCES ${sources} OBJECTS $<TARGET_OBJECTS:sungpu_text> HEADERS chemistry_all_headers)
target_link_libraries(chemistry PUBLIC integrator PRIVATE fmt::fmt yaml-cpp::yaml-cpp)
set_target_properties(chemistry PROPERTIES OUTPUT_NAME sungpu_chemistry)
if(SUNGPU_SHARED)
  set_target_properties(chemistry_shared PROPERTIES OUTPUT_NAME sungpu_chemistry)
endif()

install(DIRECTORY ${PROJECT_SOURCE_DIR}/examples/kinetics/data/
  DESTINATION ${CMAKE_INSTALL_DATADIR}/SunGpuSparse)

# The reader seeks these files relative to the running program, and then at the configured prefix.
# A link puts them in the first of those places in the build folder.
set(installed_data ${CMAKE_INSTALL_FULL_DATADIR}/SunGpuSparse)
file(RELATIVE_PATH to_data ${CMAKE_INSTALL_FULL_BINDIR} ${installed_data})
set_property(SOURCE reader/data_path.cpp PROPERTY COMPILE_DEFINITIONS
  KINETICS_DATA_FROM_PROGRAM="${to_data}" KINETICS_INSTALLED_DATA="${installed_data}")
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/examples/kinetics/data ${PROJECT_BINARY_DIR}/share/SunGpuSparse
  SYMBOLIC)
