# One program against SUNDIALS' cuSPARSE and batchQR interface, compiled once and linked twice.
add_library(migration OBJECT arena.cpp main.cpp worker.cpp)
target_compile_definitions(migration PRIVATE DISABLE_CUSOLVER_DEPRECATED DISABLE_CUSPARSE_DEPRECATED)
target_link_libraries(migration PRIVATE reactor_integrators)
set(libraries reactor_integrators CUDA::cusolver CUDA::cusparse Threads::Threads)

# The chemistry may bring SUNDIALS' modules along, so the stand-in must come before it.
add_executable(migration_after $<TARGET_OBJECTS:migration>)
target_link_libraries(migration_after PRIVATE cusparse_compat ${libraries})

if(SUNGPU_BATCH_QR)
  add_executable(migration_before $<TARGET_OBJECTS:migration>)
  target_link_libraries(migration_before PRIVATE SUNDIALS::sunlinsolcusolversp ${libraries})
else()
  target_link_libraries(migration PRIVATE cusparse_compat)  # for its headers
endif()
