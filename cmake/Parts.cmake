# How the parts of the project see each other's code.
#
# A part's sources may include all of its own headers, but only those that another part shares. So
# that a shared header can stay beside its source file, the build folder has a tree of symbolic
# links to the shared headers, and only that tree is on the other parts' include paths.

# sungpu_headers(<part> ROOT <folder> [PREFIX <name>] [SHARED <pattern>...] [NEEDS <target>...])
#
# The header ROOT/x.hpp is included as "PREFIX/x.hpp". This makes two interface targets:
#
#   <part>_headers      the headers that match SHARED, for the parts above this one
#   <part>_all_headers  all of them, for the part itself, the tests and the benchmark
#
# NEEDS names what the part's headers include from elsewhere.
function(sungpu_headers part)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "ROOT;PREFIX" "SHARED;NEEDS")
  cmake_path(ABSOLUTE_PATH arg_ROOT NORMALIZE OUTPUT_VARIABLE root)
  set(links ${PROJECT_BINARY_DIR}/headers/${part})
  file(REMOVE_RECURSE ${links})
  file(MAKE_DIRECTORY ${links}/all ${links}/shared)

  set(all ${root})
  if(arg_PREFIX)
    set(all ${links}/all)
    file(CREATE_LINK ${root} ${all}/${arg_PREFIX} SYMBOLIC)
  endif()
  foreach(pattern IN LISTS arg_SHARED)
    file(GLOB headers CONFIGURE_DEPENDS RELATIVE ${root} ${root}/${pattern})
    foreach(header IN LISTS headers)
      set(link ${links}/shared/${arg_PREFIX}/${header})
      cmake_path(GET link PARENT_PATH folder)
      file(MAKE_DIRECTORY ${folder})
      file(CREATE_LINK ${root}/${header} ${link} SYMBOLIC)
    endforeach()
  endforeach()

  add_library(${part}_headers INTERFACE)
  add_library(${part}_all_headers INTERFACE)
  target_include_directories(${part}_headers INTERFACE ${links}/shared)
  target_include_directories(${part}_all_headers INTERFACE ${all})
  target_link_libraries(${part}_headers INTERFACE ${arg_NEEDS})
  target_link_libraries(${part}_all_headers INTERFACE ${arg_NEEDS})
endfunction()

# sungpu_sources(<result> <folder>...): the source files in and below these folders. Those in a
# folder named cuda/ are left out of a build without CUDA. The build notices a new file by itself.
function(sungpu_sources result)
  set(sources "")
  foreach(folder IN LISTS ARGN)
    file(GLOB_RECURSE found CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
      ${folder}/*.cpp ${folder}/*.cu)
    list(APPEND sources ${found})
  endforeach()
  list(TRANSFORM sources REPLACE "^\\./" "")
  if(NOT SUNGPU_CUDA)
    list(FILTER sources EXCLUDE REGEX "(^|/)cuda/|\\.cu$")
  endif()
  set(${result} ${sources} PARENT_SCOPE)
endfunction()
