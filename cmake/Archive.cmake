# The target "package" and cpack write the installation as a tarball. Its name says what it was built
# against, since it serves no other minor release of SUNDIALS and no other index width.

set(variant sundials${SUNDIALS_VERSION}-int${SUNGPU_INDEX_BITS})
if(SUNGPU_CUDA)
  string(APPEND variant -cuda${CUDAToolkit_VERSION_MAJOR})
endif()
if(SUNGPU_MPI)
  string(APPEND variant -mpi)
endif()

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_VENDOR "The SunGpuSparse developers")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_SYSTEM_NAME ${variant}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_VERBATIM_VARIABLES ON)
string(REGEX REPLACE "[][+.*?()^$]" "\\\\\\0" source_pattern ${PROJECT_SOURCE_DIR})
set(CPACK_SOURCE_IGNORE_FILES "^${source_pattern}/(\\.git|\\.deps|build|build-[^/]*)(/|$)")
include(CPack)
