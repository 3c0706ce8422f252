# A user's project in plain C, built against the installed package.
cmake_minimum_required(VERSION 3.22)
project(Consumer C)

find_package(SunGpuSparse 0.1 REQUIRED)

add_executable(consumer consumer.c)
set_target_properties(consumer PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF NO_SYSTEM_FROM_IMPORTED ON)
target_compile_options(consumer PRIVATE -Wall -Wextra -Wpedantic -Werror)
target_link_libraries(consumer PRIVATE
  SunGpuSparse::sunmatrix_gpusparse SunGpuSparse::sunlinsol_gpuchol
  SunGpuSparse::sunlinsol_gpuchol_cvode SUNDIALS::nvecserial)
