# Writes the first listing in LANGUAGE of the Markdown file PAGE to the file SOURCE.
cmake_minimum_required(VERSION 3.22)

file(READ ${PAGE} text)
if(NOT text MATCHES "\n```${LANGUAGE}\n([^`]*)```")
  message(FATAL_ERROR "${PAGE} has no listing in ${LANGUAGE}")
endif()
file(WRITE ${SOURCE} "${CMAKE_MATCH_1}")
