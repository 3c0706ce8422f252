# A user's project in plain C. check.sh copies it out of the checkout, with the Robertson example.
cmake_minimum_required(VERSION 3.22)
project(Consumer C)

if(REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(SunGpuSparse GIT_REPOSITORY ${REPOSITORY} GIT_TAG main)
  FetchContent_MakeAvailable(SunGpuSparse)
else()
  set(WANTED_VERSION 0.1 CACHE STRING "")
  find_package(SunGpuSparse ${WANTED_VERSION} REQUIRED ${KIND})
endif()

add_executable(robertson robertson_cpu.c)
target_link_libraries(robertson PRIVATE
  SunGpuSparse::sunlinsol_gpuchol SUNDIALS::cvode SUNDIALS::nvecserial)

add_executable(consumer consumer.c)
target_link_libraries(consumer PRIVATE
  SunGpuSparse::sunmatrix_gpusparse SunGpuSparse::sunlinsol_gpuchol
  SunGpuSparse::sunlinsol_gpuchol_cvode SUNDIALS::nvecserial)

add_executable(cells cells.c)
target_link_libraries(cells PRIVATE SunGpuSparse::integrator)

set(programs consumer cells)
if(TARGET SunGpuSparse::chemistry)
  foreach(program ignition enumerators)
    add_executable(${program} ${program}.c)
    target_link_libraries(${program} PRIVATE SunGpuSparse::chemistry)
    list(APPEND programs ${program})
  endforeach()
endif()

foreach(program IN LISTS programs)
  set_target_properties(${program} PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF NO_SYSTEM_FROM_IMPORTED ON)
  target_compile_options(${program} PRIVATE -Wall -Wextra -Wpedantic -Werror)
endforeach()
