sungpu_headers(core ROOT . PREFIX core
  SHARED *.hpp cpu/*.hpp text/*.hpp cuda/*.hpp cuda/graph_launch.cuh cuda/launch.cuh
         cuda/library_handle.cuh cuda/mailboxes.cuh cuda/staging.cuh cuda/team.cuh tasks/*
  NEEDS ${SUNGPU_SUNDIALS_CORE})
set(features
  SUNGPU_HAVE_CUDA=$<BOOL:${SUNGPU_CUDA}> SUNGPU_HAVE_NVECTOR_CUDA=$<BOOL:${SUNGPU_NVECTOR_CUDA}>)
target_compile_definitions(core_headers INTERFACE ${features})
target_compile_definitions(core_all_headers INTERFACE ${features})

# Core is no library of its own. Its objects go into sunmatrix_gpusparse, which all others link.
sungpu_sources(sources .)
list(FILTER sources EXCLUDE REGEX "^text/")
add_library(sungpu_core OBJECT ${sources})
sungpu_compile_as_library(sungpu_core)
target_link_libraries(sungpu_core PRIVATE core_all_headers)

# Only the chemistry and the programs handle text. The first takes the objects, the others a library.
if(SUNGPU_CHEMISTRY)
  sungpu_sources(sources text)
  add_library(sungpu_text OBJECT ${sources})
  sungpu_compile_as_library(sungpu_text)
  target_link_libraries(sungpu_text PRIVATE core_headers fmt::fmt)
endif()
if(SUNGPU_EXAMPLES)
  add_library(core_text STATIC $<TARGET_OBJECTS:sungpu_text>)
  target_link_libraries(core_text PUBLIC core_headers fmt::fmt)
endif()
