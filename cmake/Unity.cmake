# SUNGPU_UNITY compiles the C++ files that a target has in one folder as a single file, by CMake's
# unity groups. Most of a file's time goes into headers and templates that its neighbours use too.
# Two files of one folder must therefore not give one name to two private things. Include this
# after the last target.

function(sungpu_unite target folder)
  get_property(sources TARGET ${target} PROPERTY SOURCES)
  list(FILTER sources INCLUDE REGEX "\\.cpp$")
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH parent)
    string(MAKE_C_IDENTIFIER "in_${parent}" group)
    cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${folder})
    set_property(SOURCE ${source} DIRECTORY ${folder} PROPERTY UNITY_GROUP ${group})
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  # GCC takes an included file for a header, where a member of a private type would be a mistake.
  target_compile_options(${target} PRIVATE $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>)
endfunction()

function(sungpu_unite_below folder)
  get_property(libraries GLOBAL PROPERTY SUNGPU_LIBRARIES)
  get_property(targets DIRECTORY ${folder} PROPERTY BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_property(type TARGET ${target} PROPERTY TYPE)
    if(type MATCHES "^(EXECUTABLE|STATIC_LIBRARY)$" AND
        (SUNGPU_UNITY STREQUAL ALL OR NOT target IN_LIST libraries))
      sungpu_unite(${target} ${folder})
    endif()
  endforeach()
  get_property(folders DIRECTORY ${folder} PROPERTY SUBDIRECTORIES)
  foreach(below IN LISTS folders)
    sungpu_unite_below(${below})
  endforeach()
endfunction()

set(SUNGPU_UNITY OFF CACHE STRING "Compile files in groups: OFF, PROGRAMS (all but the libraries) or ALL")
if(SUNGPU_UNITY MATCHES "^(PROGRAMS|ALL)$")
  sungpu_unite_below(${PROJECT_SOURCE_DIR})
elseif(SUNGPU_UNITY)
  message(FATAL_ERROR "SUNGPU_UNITY must be OFF, PROGRAMS or ALL, not '${SUNGPU_UNITY}'")
endif()
