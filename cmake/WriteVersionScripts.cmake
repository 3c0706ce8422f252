# Writes FOLDER/<name>.map for each of LIBRARIES, from the symbols of the files ARCHIVE_<name>.
#
# A shared library exports its C functions. Beyond them, it exports what our other libraries need of
# it under a version that names the release: no program should bind to that, and the loader refuses
# to mix two releases.
cmake_minimum_required(VERSION 3.22)

# The names in the rows of `table` that match. A row is name|value|class|type|size|line|section.
function(select result table name class section)
  string(REGEX MATCHALL "\n${name} *\\|[^|]*\\| *${class} *\\|[^|]*\\|[^|]*\\|[^|]*\\|${section}"
    rows "${table}")
  list(TRANSFORM rows REPLACE "\n([^ |]+).*" "\\1")
  list(REMOVE_DUPLICATES rows)
  set(${result} ${rows} PARENT_SCOPE)
endfunction()

set(internal "_Z[A-Z]*6sungpu[^ |\n]*")
foreach(library IN LISTS LIBRARIES)
  execute_process(COMMAND ${NM} --extern-only --format=sysv ${ARCHIVE_${library}}
    OUTPUT_VARIABLE table COMMAND_ERROR_IS_FATAL ANY)
  select(public_${library} "${table}" "SUN[A-Za-z0-9_]*" T "")
  select(defined_${library} "${table}" "${internal}" "[^U ]" "")
  select(undefined "${table}" "${internal}" U "")
  # A variable from a header is defined wherever it is used, yet there must be only one.
  select(variables "${table}" "${internal}" "[uVW]" "\\.t?(bss|data)(\\.rel|\\.rel\\.local)?\\._Z")
  if(undefined)
    list(REMOVE_ITEM undefined ${defined_${library}} "")
  endif()
  set(wanted_${library} ${undefined} ${variables})
endforeach()

string(REGEX MATCH "^[0-9]+" major ${VERSION})
foreach(library IN LISTS LIBRARIES)
  set(private "")
  foreach(other IN LISTS LIBRARIES)
    foreach(symbol IN LISTS wanted_${other})
      if(NOT other STREQUAL library AND symbol IN_LIST defined_${library})
        list(APPEND private ${symbol})
      endif()
    endforeach()
  endforeach()
  list(REMOVE_DUPLICATES private)

  list(JOIN public_${library} ";\n  " lines)
  set(script "SUNGPU_${major} {\nglobal:\n  ${lines};\nlocal:\n  *;\n};\n")
  if(private)
    list(JOIN private ";\n  " lines)
    string(APPEND script "SUNGPU_PRIVATE_${VERSION} {\nglobal:\n  ${lines};\n};\n")
  endif()
  file(WRITE ${FOLDER}/${library}.map "${script}")
endforeach()
