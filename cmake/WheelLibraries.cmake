# Puts the compiled module into a wheel, with the libraries whose licences ask only for a notice.
# SuiteSparse and Scotch would oblige whoever passes the wheel on to supply their source, so they stay
# with the system. So do the compiler's and CUDA's libraries.

set(in_wheel COMPONENT python EXCLUDE_FROM_ALL)
install(TARGETS python_native LIBRARY DESTINATION sungpusparse ${in_wheel})

# carry(<name> <notice> <target>...): a library whose notice has not been found is left out.
function(carry name notice)
  if(NOT notice)
    return()
  endif()
  file(REAL_PATH ${notice} notice)
  install(FILES ${notice} DESTINATION sungpusparse/licenses RENAME ${name}.txt ${in_wheel})
  foreach(target IN LISTS ARGN)
    sungpu_link_closure(own PUBLIC ${target})
    foreach(library IN LISTS own_libraries)
      if(library MATCHES "/lib${name}[^/]*\\.so[.0-9]*$")
        execute_process(COMMAND ${CMAKE_OBJDUMP} -p ${library} OUTPUT_VARIABLE headers)
        string(REGEX MATCH "SONAME +([^\n]+)" ignored "${headers}")
        file(REAL_PATH ${library} library)
        install(FILES ${library} DESTINATION sungpusparse/lib RENAME ${CMAKE_MATCH_1} ${in_wheel})
      endif()
    endforeach()
  endforeach()
endfunction()

find_file(sundials_notice NAMES sundials/LICENSE libsundials-dev/copyright
  PATHS ${core_includes} /usr/share/doc NO_DEFAULT_PATH)
carry(sundials ${sundials_notice} ${SUNGPU_SUNDIALS_CORE} SUNDIALS::sunlinsolspbcgs)
foreach(name yaml-cpp fmt)
  find_file(${name}_notice NAMES doc/lib${name}-dev/copyright licenses/${name}/LICENSE
    PATHS /usr/share NO_DEFAULT_PATH)
  carry(${name} ${${name}_notice} ${name}::${name})
endforeach()
