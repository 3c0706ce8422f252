add_test(NAME Layout.EveryIncludePointsDown COMMAND ${PROJECT_SOURCE_DIR}/scripts/check-layout)
add_test(NAME Layout.TheCheckFindsEachKindOfFault
  COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/check_layout_test.sh ${PROJECT_SOURCE_DIR}/scripts/check-layout)
