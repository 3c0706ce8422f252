# What the two libraries need. Examples, benchmark and tests find the rest themselves.

if(SUNGPU_CUDA)
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    set(CMAKE_CUDA_ARCHITECTURES 80-real 90)
  endif()
  set(CMAKE_CUDA_RUNTIME_LIBRARY Shared)  # as SUNDIALS links it
  enable_language(CUDA)
  find_package(CUDAToolkit 12 REQUIRED)
endif()

include(Sundials)

# The parts of SUNDIALS that only a build with CUDA has.
set(SUNGPU_NVECTOR_CUDA OFF)
set(SUNGPU_BATCH_QR OFF)
if(SUNGPU_CUDA AND TARGET SUNDIALS::nveccuda)
  set(SUNGPU_NVECTOR_CUDA ON)
  if(TARGET SUNDIALS::sunlinsolcusolversp)
    set(SUNGPU_BATCH_QR ON)
  endif()
endif()

find_package(SuiteSparseParts REQUIRED COMPONENTS AMD BTF KLU)
find_package(Scotch 7 REQUIRED)
find_package(OpenMP COMPONENTS CXX)
find_package(Threads REQUIRED)

message(STATUS "SunGpuSparse: SUNDIALS ${SUNDIALS_VERSION}, CUDA ${SUNGPU_CUDA}")
