find_package(yaml-cpp CONFIG REQUIRED)
find_package(CLI11 CONFIG REQUIRED)
if(NOT TARGET yaml-cpp::yaml-cpp)  # before its release 0.8
  add_library(yaml-cpp::yaml-cpp ALIAS yaml-cpp)
endif()

# What programs, benchmark and tests share. It uses the libraries' public interface only.
add_library(support STATIC
  support/chart.cpp
  support/csv.cpp
  support/deferred_signals.cpp
  support/launcher.cpp
  support/output_file.cpp
  support/outputs.cpp
  support/place.cpp
  support/stopwatch.cpp
  support/stream.cpp
  support/text.cpp)
target_include_directories(support PUBLIC .)
target_compile_definitions(support PUBLIC SUPPORT_HAVE_DEVICE=$<BOOL:${SUNGPU_NVECTOR_CUDA}>)
target_link_libraries(support PUBLIC SunGpuSparse::sunlinsol_gpuchol SUNDIALS::nvecserial)

# Apart, so that a user of the rest may link IDAS, which has the same symbols.
add_library(support_ida STATIC support/ida.cpp)
target_link_libraries(support_ida PUBLIC support PRIVATE SUNDIALS::ida)

add_library(ranks STATIC support/ranks.cpp)
target_compile_definitions(ranks PRIVATE SUPPORT_HAVE_MPI=$<BOOL:${SUNGPU_MPI}>)
target_link_libraries(ranks PUBLIC support PRIVATE $<TARGET_NAME_IF_EXISTS:sungpu_mpi>)

add_library(kinetics STATIC
  kinetics/mechanism.cpp
  kinetics/integration/batch.cpp
  kinetics/integration/faults.cpp
  kinetics/integration/flow.cpp
  kinetics/integration/grouping.cpp
  kinetics/integration/ignition.cpp
  kinetics/integration/job.cpp
  kinetics/integration/linear_system.cpp
  kinetics/integration/tolerances.cpp
  kinetics/model/chemistry.cpp
  kinetics/model/model.cpp
  kinetics/reader/document.cpp
  kinetics/reader/duplicates.cpp
  kinetics/reader/equation.cpp
  kinetics/reader/node.cpp
  kinetics/reader/phase_reader.cpp
  kinetics/reader/rate_multipliers.cpp
  kinetics/reader/reaction_reader.cpp
  kinetics/reader/species_reader.cpp
  kinetics/reader/units.cpp)
target_compile_definitions(kinetics PUBLIC KINETICS_HAVE_BATCH_QR=$<BOOL:${SUNGPU_BATCH_QR}>)
target_link_libraries(kinetics PUBLIC support SUNDIALS::cvode
  PRIVATE SunGpuSparse::sunlinsol_gpuchol_cvode yaml-cpp::yaml-cpp $<TARGET_NAME_IF_EXISTS:OpenMP::OpenMP_CXX>)

add_library(cases_file STATIC reactors/cases_file.cpp)
target_link_libraries(cases_file PUBLIC kinetics)
add_executable(reactors
  reactors/main.cpp
  reactors/options.cpp
  reactors/report.cpp)
target_link_libraries(reactors PRIVATE cases_file ranks CLI11::CLI11 Threads::Threads)

add_executable(heat heat/main.cpp heat/plate.cpp)
target_link_libraries(heat PRIVATE support_ida CLI11::CLI11)

add_executable(battery battery/discharge.cpp battery/main.cpp)
target_link_libraries(battery PRIVATE support_ida CLI11::CLI11 SUNDIALS::sunlinsoldense)

add_executable(fronts fronts/cube.cpp fronts/integration.cpp fronts/main.cpp fronts/picture.cpp)
target_link_libraries(fronts PRIVATE support CLI11::CLI11 SUNDIALS::cvode SUNDIALS::sunlinsolspgmr)

add_library(matrix_market STATIC mtxsolve/backward_error.cpp mtxsolve/matrix_market.cpp)
target_link_libraries(matrix_market PUBLIC support)
add_executable(mtxsolve mtxsolve/main.cpp)
target_link_libraries(mtxsolve PRIVATE matrix_market CLI11::CLI11)

add_executable(robertson_cpu robertson/robertson_cpu.c)
target_link_libraries(robertson_cpu PRIVATE
  SunGpuSparse::sunlinsol_gpuchol SUNDIALS::cvode SUNDIALS::nvecserial)

if(SUNGPU_NVECTOR_CUDA)
  target_link_libraries(support PUBLIC SUNDIALS::nveccuda CUDA::cudart)
  target_sources(support PRIVATE support/vector_fusion.cu)
  target_sources(kinetics PRIVATE kinetics/integration/dense_lu.cpp kinetics/model/cuda_chemistry.cu)
  target_link_libraries(kinetics PRIVATE CUDA::cublas)
  target_sources(battery PRIVATE battery/cell.cu)
  target_sources(fronts PRIVATE fronts/chemistry.cu)

  add_executable(robertson_cuda robertson/robertson_cuda.cu)
  target_link_libraries(robertson_cuda PRIVATE
    SunGpuSparse::sunlinsol_gpuchol SUNDIALS::cvode SUNDIALS::nveccuda)
endif()
if(SUNGPU_BATCH_QR)
  target_link_libraries(kinetics PRIVATE SUNDIALS::sunlinsolcusolversp CUDA::cusolver CUDA::cusparse)
  # CUDA 13 deprecates the routines under batchQR.
  target_compile_definitions(kinetics PRIVATE DISABLE_CUSOLVER_DEPRECATED DISABLE_CUSPARSE_DEPRECATED)
endif()

file(RELATIVE_PATH to_libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_property(TARGET reactors mtxsolve APPEND PROPERTY INSTALL_RPATH $ORIGIN/${to_libraries})
set_property(TARGET reactors mtxsolve PROPERTY INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS reactors mtxsolve)
install(DIRECTORY kinetics/data/ DESTINATION ${CMAKE_INSTALL_DATADIR}/SunGpuSparse)

# reactors finds these files by their place beside it, which a link gives them in the build folder too.
file(RELATIVE_PATH to_data ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/SunGpuSparse)
target_sources(reactors PRIVATE reactors/shipped_files.cpp)
set_property(SOURCE reactors/shipped_files.cpp PROPERTY COMPILE_DEFINITIONS REACTORS_DATA="${to_data}")
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/kinetics/data ${PROJECT_BINARY_DIR}/share/SunGpuSparse
  SYMBOLIC)
