# The programs call into core, which the shared libraries do not export. So they link the archives.
sungpu_headers(apps ROOT . SHARED support/*.hpp NEEDS core_headers)

# ---- What programs, examples, benchmark and tests share ----

sungpu_sources(sources support)
list(REMOVE_ITEM sources support/ida.cpp support/ranks.cpp support/vector_fusion.cu)
add_library(support STATIC ${sources})
target_compile_definitions(support PUBLIC SUPPORT_HAVE_DEVICE=$<BOOL:${SUNGPU_NVECTOR_CUDA}>)
target_link_libraries(support PUBLIC apps_headers core_text integrator SUNDIALS::nvecserial
  PRIVATE ICU::uc ICU::data LibCsv::LibCsv)
if(SUNGPU_NVECTOR_CUDA)
  target_sources(support PRIVATE support/vector_fusion.cu)
  target_link_libraries(support PUBLIC SUNDIALS::nveccuda CUDA::cudart)
endif()

# This stands apart so that a user of the rest may link IDAS, which has the same symbols as IDA.
add_library(support_ida STATIC support/ida.cpp)
target_link_libraries(support_ida PUBLIC support PRIVATE SUNDIALS::ida)

add_library(ranks STATIC support/ranks.cpp)
target_compile_definitions(ranks PRIVATE SUPPORT_HAVE_MPI=$<BOOL:${SUNGPU_MPI}>)
target_link_libraries(ranks PUBLIC support PRIVATE $<TARGET_NAME_IF_EXISTS:sungpu_mpi>)

# ---- reactors ----

sungpu_sources(sources reactors/common reactors/cuda reactors/cvode reactors/per_cell)
list(REMOVE_ITEM sources reactors/cvode/dense_lu.cpp)
add_library(reactor_integrators STATIC ${sources} reactors/flow_cells.cpp reactors/integrators.cpp)
target_compile_definitions(reactor_integrators PUBLIC KINETICS_HAVE_BATCH_QR=$<BOOL:${SUNGPU_BATCH_QR}>)
target_link_libraries(reactor_integrators PUBLIC apps_all_headers chemistry chemistry_headers support SUNDIALS::cvode
  PRIVATE sunlinsol_gpuchol_cvode $<TARGET_NAME_IF_EXISTS:OpenMP::OpenMP_CXX>)
if(SUNGPU_NVECTOR_CUDA)
  target_sources(reactor_integrators PRIVATE reactors/cvode/dense_lu.cpp)
  target_link_libraries(reactor_integrators PRIVATE CUDA::cublas)
endif()
if(SUNGPU_BATCH_QR)
  target_link_libraries(reactor_integrators PRIVATE SUNDIALS::sunlinsolcusolversp CUDA::cusolver CUDA::cusparse)
  # CUDA 13 deprecates the routines under batchQR.
  target_compile_definitions(reactor_integrators PRIVATE DISABLE_CUSOLVER_DEPRECATED DISABLE_CUSPARSE_DEPRECATED)
endif()

add_library(cases_file STATIC reactors/cases_file.cpp reactors/reactor_states.cpp reactors/states_file.cpp)
target_link_libraries(cases_file PUBLIC reactor_integrators)
add_executable(reactors reactors/main.cpp reactors/options.cpp reactors/report.cpp)
target_link_libraries(reactors PRIVATE cases_file ranks CLI11::CLI11 Threads::Threads)

# ---- mtxsolve ----

add_library(matrix_market STATIC mtxsolve/backward_error.cpp mtxsolve/matrix_market.cpp)
target_link_libraries(matrix_market PUBLIC apps_all_headers support)
add_executable(mtxsolve mtxsolve/main.cpp)
target_link_libraries(mtxsolve PRIVATE matrix_market CLI11::CLI11)

sungpu_optimise_lightly(mtxsolve/main.cpp reactors/main.cpp reactors/options.cpp)
set_property(TARGET reactors mtxsolve PROPERTY INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS reactors mtxsolve)
