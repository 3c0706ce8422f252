# A user's project in Fortran alone. check.sh copies it out of the checkout, with its program.
cmake_minimum_required(VERSION 3.22)
project(Consumer Fortran)

find_package(SunGpuSparse 0.1 REQUIRED ${KIND})
add_executable(consumer modules_test.f90)
target_link_libraries(consumer PRIVATE SunGpuSparse::fortran)
