# sungpu_link_closure(<prefix> PUBLIC|ALL <item>...): what linking the items comes to, with or
# without what they need privately. It does not look into our own libraries. It sets
#
#   <prefix>_ours       our libraries among them
#   <prefix>_libraries  the others' files, names and flags, in an order that suits archives
#   <prefix>_includes   the others' include folders
function(sungpu_link_closure prefix scope)
  get_property(our_libraries GLOBAL PROPERTY SUNGPU_LIBRARIES)
  set(ours "")
  set(libraries "")
  set(includes "")
  set(queue ${ARGN})
  while(queue)
    list(POP_FRONT queue item)
    if(scope STREQUAL ALL)
      string(REGEX REPLACE "^\\$<LINK_ONLY:(.*)>$" "\\1" item "${item}")
    endif()
    if(item MATCHES "^\\$<TARGET_NAME_IF_EXISTS:(.*)>$" AND TARGET "${CMAKE_MATCH_1}")
      set(item ${CMAKE_MATCH_1})
    endif()

    if(item IN_LIST our_libraries)
      list(APPEND ours ${item})
    elseif(TARGET "${item}")
      get_property(type TARGET ${item} PROPERTY TYPE)
      get_property(imported TARGET ${item} PROPERTY IMPORTED)
      if(imported AND NOT type STREQUAL INTERFACE_LIBRARY)
        get_property(file TARGET ${item} PROPERTY LOCATION)
        list(APPEND libraries ${file})
      endif()
      get_property(folders TARGET ${item} PROPERTY INTERFACE_INCLUDE_DIRECTORIES)
      list(APPEND includes ${folders})
      get_property(needed TARGET ${item} PROPERTY INTERFACE_LINK_LIBRARIES)
      if(type STREQUAL STATIC_LIBRARY)  # an archive cannot be linked without these
        list(TRANSFORM needed REPLACE "^\\$<LINK_ONLY:(.*)>$" "\\1")
      endif()
      list(APPEND queue ${needed})
    elseif(NOT item MATCHES "\\$<|>$|::")
      list(APPEND libraries ${item})
    endif()
  endwhile()

  # Each library stays where it was last needed.
  list(REVERSE libraries)
  foreach(result ours libraries includes)
    list(REMOVE_DUPLICATES ${result})
  endforeach()
  list(REVERSE libraries)
  foreach(result ours libraries includes)
    set(${prefix}_${result} ${${result}} PARENT_SCOPE)
  endforeach()
endfunction()
