find_package(GTest REQUIRED)
find_package(SQLite3 REQUIRED)
include(GoogleTest)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(lifed_tests ${sources})
target_link_libraries(lifed_tests PRIVATE local server GTest::gmock SQLite3::SQLite3)
target_compile_definitions(lifed_tests PRIVATE
  LIFED_PROGRAM="$<TARGET_FILE:lifed>" LIFED_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  LIFED_BUILD_DIR="${PROJECT_BINARY_DIR}")
# The tests' own code is not what takes their time, and it compiles twice as fast this way.
target_compile_options(lifed_tests PRIVATE $<$<CONFIG:Release>:-O1>)
set_source_files_properties(support/emulator.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O2>)
# Most of a test's time to compile and to lint goes on its headers, so files go in batches.
set_target_properties(lifed_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 10)
add_dependencies(lifed_tests lifed)
gtest_discover_tests(lifed_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES)

add_test(NAME Viewer.InChromium COMMAND node ${CMAKE_CURRENT_SOURCE_DIR}/web/viewer.test.js)
set_tests_properties(Viewer.InChromium PROPERTIES ENVIRONMENT LIFED=$<TARGET_FILE:lifed>)
