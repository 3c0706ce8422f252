# Writes the first C listing of the Markdown file PAGE to the file SOURCE.
cmake_minimum_required(VERSION 3.22)

file(READ ${PAGE} text)
if(NOT text MATCHES "\n```c\n([^`]*)```")
  message(FATAL_ERROR "${PAGE} has no C listing")
endif()
file(WRITE ${SOURCE} "${CMAKE_MATCH_1}")
