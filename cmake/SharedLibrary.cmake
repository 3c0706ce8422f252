# The shared twin of a static library. A version script decides what it exports, so one compilation
# serves both.

set(SUNGPU_EXPORTS_DIR ${PROJECT_BINARY_DIR}/exports)

# sungpu_add_shared(<name> [<object from another target>...])
function(sungpu_add_shared name)
  add_library(${name}_shared SHARED $<TARGET_OBJECTS:${name}> ${ARGN})
  set_target_properties(${name}_shared PROPERTIES
    OUTPUT_NAME ${name} EXPORT_NAME ${name} LINKER_LANGUAGE CXX
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
    INSTALL_RPATH_USE_LINK_PATH ON)
  set_property(TARGET ${name}_shared APPEND PROPERTY INSTALL_RPATH $ORIGIN)

  add_dependencies(${name}_shared sungpu_exports)
  set_property(TARGET ${name}_shared PROPERTY LINK_DEPENDS ${SUNGPU_EXPORTS_DIR}/${name}.map)
  target_link_options(${name}_shared PRIVATE LINKER:--version-script=${SUNGPU_EXPORTS_DIR}/${name}.map)
  # Clang leaves a sanitizer's runtime for the program to bring.
  if(NOT CMAKE_CXX_FLAGS MATCHES -fsanitize AND NOT SUNGPU_FUZZ)
    target_link_options(${name}_shared PRIVATE LINKER:--no-undefined)
  endif()
  install(TARGETS ${name}_shared EXPORT SunGpuSparse-shared)
endfunction()

# Gives the twin what the static library links and hands on, with our libraries' twins in their place.
function(sungpu_finish_shared name)
  foreach(property LINK_DIRECTORIES LINK_OPTIONS INTERFACE_COMPILE_DEFINITIONS
      INTERFACE_COMPILE_FEATURES INTERFACE_COMPILE_OPTIONS INTERFACE_INCLUDE_DIRECTORIES
      INTERFACE_LINK_OPTIONS INTERFACE_SYSTEM_INCLUDE_DIRECTORIES)
    get_property(values TARGET ${name} PROPERTY ${property})
    set_property(TARGET ${name}_shared APPEND PROPERTY ${property} ${values})
  endforeach()

  get_property(libraries GLOBAL PROPERTY SUNGPU_LIBRARIES)
  list(JOIN libraries "|" ours)
  foreach(property LINK_LIBRARIES INTERFACE_LINK_LIBRARIES)
    get_property(items TARGET ${name} PROPERTY ${property})
    list(FILTER items EXCLUDE REGEX "^\\$<LINK_ONLY:")
    list(TRANSFORM items APPEND _shared REGEX "^(${ours})$")
    set_property(TARGET ${name}_shared PROPERTY ${property} ${items})
  endforeach()
endfunction()

# Writes every library's version script. Call it once all are defined.
function(sungpu_add_exports)
  get_property(libraries GLOBAL PROPERTY SUNGPU_LIBRARIES)
  list(TRANSFORM libraries REPLACE ".+" "${SUNGPU_EXPORTS_DIR}/\\0.map" OUTPUT_VARIABLE scripts)
  list(TRANSFORM libraries REPLACE ".+" "-DARCHIVE_\\0=$<TARGET_FILE:\\0>" OUTPUT_VARIABLE archives)
  set(writer ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/WriteVersionScripts.cmake)
  add_custom_command(OUTPUT ${scripts} DEPENDS ${libraries} ${writer}
    COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} -DVERSION=${PROJECT_VERSION}
            -DFOLDER=${SUNGPU_EXPORTS_DIR} "-DLIBRARIES=${libraries}" ${archives} -P ${writer}
    COMMENT "Listing the symbols to export" VERBATIM)
  add_custom_target(sungpu_exports DEPENDS ${scripts})
endfunction()
