add_executable(bench_robertson main.cpp on_gpu.cu)
target_link_libraries(bench_robertson PRIVATE integrator support CLI11::CLI11 SUNDIALS::cvode
  SUNDIALS::sunlinsoldense)
sungpu_optimise_lightly(main.cpp)
