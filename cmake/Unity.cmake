# SUNGPU_UNITY compiles several files of a target as one, since most of a file's time goes into the
# headers and templates that its neighbours use too. CMake's own unity builds know CUDA only from
# release 3.31, and would join a file to one whose private helper hides a name that it uses.
#
# The groups are chosen when CMake runs, so this is for builds from scratch. Should a group not
# compile, set SKIP_UNITY_BUILD_INCLUSION on one of its files. Include this after the last target.

# Sets <prefix>_private, the names that a file declares for its own use, and <prefix>_words, all that
# it says unqualified. By the house format, a declaration in a namespace starts in the first column.
function(sungpu_scan prefix file)
  file(READ ${file} text)
  string(REGEX REPLACE "[][;]" "=" text "${text}")  # these would upset CMake's lists
  string(REPLACE "\n}  // namespace\n" "\n`\n" text "${text}")
  string(REGEX REPLACE "\"[^\"\n]*\"|//[^\n]*|__launch_bounds__[^\n]*\n" "" text "${text}")

  string(REGEX MATCHALL "\nnamespace {[^`]*|\n(static|using|const|struct|class|enum)[^\n]*"
    private_text "${text}")
  string(REGEX MATCHALL "\n[a-zA-Z_][^\n=({]*[=({]" private "${private_text}")
  list(FILTER private EXCLUDE REGEX "^\n(namespace |template |static_assert|[A-Z_]+\\()")
  list(TRANSFORM private REPLACE "( final)?( : .*)? *[=({]$" "")
  list(TRANSFORM private REPLACE "^.*[\n *&]" "")
  set(${prefix}_private ${private} PARENT_SCOPE)

  string(REGEX REPLACE "(\\.|->|::)[a-zA-Z_0-9]+" "" text "${text}")
  string(REGEX MATCHALL "[a-zA-Z_][a-zA-Z_0-9]*" words "${text}")
  list(REMOVE_DUPLICATES words)
  set(${prefix}_words ${words} PARENT_SCOPE)
endfunction()

# Whether these private names of earlier files could change the meaning of the scanned file.
function(sungpu_clash result prefix)
  set(names ${ARGN})
  set(borrowed ${${prefix}_private})
  list(FILTER borrowed INCLUDE REGEX "::")
  list(REMOVE_ITEM names ${borrowed} "")  # the same using-declaration may come twice
  list(TRANSFORM names REPLACE ".*::" "")
  set(unsaid ${names})
  list(REMOVE_ITEM unsaid ${${prefix}_words} "")
  string(COMPARE NOTEQUAL "${unsaid}" "${names}" clash)
  set(${result} ${clash} PARENT_SCOPE)
endfunction()

# Whether a file is compiled in a way of its own, or would change the meaning of those after it.
function(sungpu_stands_alone result file folder)
  file(STRINGS ${file} reasons REGEX "^(#define|using namespace) ")
  foreach(property SKIP_UNITY_BUILD_INCLUSION COMPILE_OPTIONS COMPILE_DEFINITIONS)
    get_property(value SOURCE ${file} DIRECTORY ${folder} PROPERTY ${property})
    list(APPEND reasons ${value})
  endforeach()
  list(LENGTH reasons count)
  set(${result} ${count} PARENT_SCOPE)
endfunction()

function(sungpu_unite target)
  set(largest_group 12)
  get_property(folder TARGET ${target} PROPERTY SOURCE_DIR)
  get_property(sources TARGET ${target} PROPERTY SOURCES)
  set(kept "")
  set(groups "")
  foreach(source IN LISTS sources)
    if(NOT source MATCHES "\\.(cpp|cu)$")
      list(APPEND kept ${source})
      continue()
    endif()
    set(extension ${CMAKE_MATCH_1})
    cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${folder})
    sungpu_stands_alone(alone ${source} ${folder})
    if(alone)
      list(APPEND kept ${source})
      continue()
    endif()

    sungpu_scan(file ${source})
    foreach(number RANGE 1000)
      set(group ${target}_${number}.${extension})
      sungpu_clash(clash file ${${group}_private})
      list(LENGTH ${group}_files size)
      if(size LESS largest_group AND NOT clash)
        break()
      endif()
    endforeach()
    list(APPEND ${group}_private ${file_private})
    list(APPEND ${group}_files ${source})
    list(APPEND groups ${group})
  endforeach()

  list(REMOVE_DUPLICATES groups)
  foreach(group IN LISTS groups)
    list(LENGTH ${group}_files size)
    if(size EQUAL 1)
      list(APPEND kept ${${group}_files})
      continue()
    endif()
    list(TRANSFORM ${group}_files REPLACE ".+" "#include \"\\0\"\n" OUTPUT_VARIABLE lines)
    list(JOIN lines "" lines)
    file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/unity/${group} CONTENT "${lines}" @ONLY)
    list(APPEND kept ${PROJECT_BINARY_DIR}/unity/${group})
  endforeach()
  set_property(TARGET ${target} PROPERTY SOURCES ${kept})
  # GCC takes an included file for a header, where a member of a private type would be a mistake.
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-Wno-subobject-linkage>
      $<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wno-subobject-linkage>)
  endif()
endfunction()

function(sungpu_unite_below folder)
  get_property(libraries GLOBAL PROPERTY SUNGPU_LIBRARIES)
  get_property(targets DIRECTORY ${folder} PROPERTY BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_property(type TARGET ${target} PROPERTY TYPE)
    if(type MATCHES "^(EXECUTABLE|STATIC_LIBRARY)$" AND
        (SUNGPU_UNITY STREQUAL ALL OR NOT target IN_LIST libraries))
      sungpu_unite(${target})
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
