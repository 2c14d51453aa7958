find_package(GTest REQUIRED)
find_package(SQLite3 REQUIRED)
include(GoogleTest)

add_executable(lifed_tests)
target_link_libraries(lifed_tests PRIVATE local GTest::gmock spdlog::spdlog)
target_compile_definitions(lifed_tests PRIVATE
  LIFED_PROGRAM="${PROJECT_BINARY_DIR}/lifed"
  LIFED_SOURCE_DIR="${PROJECT_SOURCE_DIR}" LIFED_BUILD_DIR="${PROJECT_BINARY_DIR}")
# The tests' own code is not what takes their time, and it compiles twice as fast this way.
target_compile_options(lifed_tests PRIVATE $<$<CONFIG:Release>:-O1>)
# Most of a test's time to compile and to lint goes on its headers, so files go in batches.
set_target_properties(lifed_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 10)
gtest_discover_tests(lifed_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES)

# Debian's CAF is not built with ThreadSanitizer, which would take its queues for data races. So
# that build has only the tests that run without CAF. The preset leaves out those of them that start
# the program.
if(LIFED_SANITIZE STREQUAL thread)
  file(GLOB sources CONFIGURE_DEPENDS life/hashlife/*.cpp local/*.cpp)
  target_sources(lifed_tests PRIVATE ${sources} support/main.cpp support/reference.cpp support/shell.cpp)
  return()
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
target_sources(lifed_tests PRIVATE ${sources})
target_link_libraries(lifed_tests PRIVATE server SQLite3::SQLite3)
set_source_files_properties(support/emulator.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O2>)
add_dependencies(lifed_tests lifed)

add_test(NAME Viewer.InChromium COMMAND node ${CMAKE_CURRENT_SOURCE_DIR}/web/viewer.test.js)
set_tests_properties(Viewer.InChromium PROPERTIES ENVIRONMENT LIFED=$<TARGET_FILE:lifed>)
