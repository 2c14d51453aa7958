cmake_minimum_required(VERSION 4.4)
project(lifed VERSION 0.1.0 DESCRIPTION "A Game of Life simulation service" LANGUAGES CXX)

option(LIFED_TESTS "Build the tests and the benchmark" ON)
set(LIFED_SANITIZE "" CACHE STRING "The sanitizers to build with: address,undefined or thread")
option(LIFED_BATCHES "Compile several source files at once, which is quicker" ON)
option(LIFED_FUZZ "Build the fuzzers, with Clang" OFF)

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "lifed needs GCC 16 or later, but ${CMAKE_CXX_COMPILER} is version "
    "${CMAKE_CXX_COMPILER_VERSION}. Delete ${PROJECT_BINARY_DIR}, and set CXX to a newer compiler.")
endif()

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

set(flags -Wall -Wextra)
if(LIFED_SANITIZE)
  list(APPEND flags -fsanitize=${LIFED_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${LIFED_SANITIZE})
else()
  # The program carries GCC 16's runtime, so that it runs on a system whose libstdc++ is older.
  add_link_options(-static-libstdc++ -static-libgcc)
endif()
if(LIFED_FUZZ)
  list(APPEND flags -fsanitize=fuzzer-no-link)
endif()
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${flags}>")

include(GNUInstallDirs)

set(Boost_USE_STATIC_LIBS ON)
find_package(Boost 1.81 REQUIRED COMPONENTS json)
find_package(CLI11 REQUIRED)
find_package(fmt 9 REQUIRED)
find_package(hwy REQUIRED)
find_package(spdlog REQUIRED)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)

# Most of the time to compile a file goes on these headers, so they are compiled once.
file(CONFIGURE OUTPUT precompiled.cpp CONTENT "")
add_library(precompiled OBJECT ${PROJECT_BINARY_DIR}/precompiled.cpp)
target_link_libraries(precompiled PRIVATE Boost::headers fmt::fmt)
set(common_headers
  ${PROJECT_SOURCE_DIR}/life/base/count.hpp ${PROJECT_SOURCE_DIR}/life/base/small_vector.hpp
  <boost/algorithm/string/predicate.hpp> <boost/container/static_vector.hpp>
  <boost/unordered/unordered_flat_map.hpp> <fmt/format.h> <chrono> <deque> <expected> <filesystem>
  <future> <map> <ranges> <set> <variant>)
target_precompile_headers(precompiled PRIVATE ${common_headers})

# Makes a library of every source file in the current folder and below, and of any others given.
# Headers are named from the top: "life/board/board.hpp".
function(lifed_library name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_library(${name} STATIC ${sources} ${ARGN})
  target_include_directories(${name} PUBLIC ${PROJECT_SOURCE_DIR})
  target_precompile_headers(${name} REUSE_FROM precompiled)
endfunction()

# Compiles a target's files in batches, which is much quicker where they include CAF, Asio or many
# templates. Two files of such a target must not give the same name to different things.
function(compile_in_batches name)
  set_target_properties(${name} PROPERTIES UNITY_BUILD ${LIFED_BATCHES} UNITY_BUILD_BATCH_SIZE 8)
endfunction()

# Every build of the program checks that the folders depend on each other in one direction.
add_custom_target(check_layers
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -P ${PROJECT_SOURCE_DIR}/cmake/check_layers.cmake
  COMMENT "Checking the layers" VERBATIM)

# Each library links only to those before it.
add_subdirectory(life)
add_subdirectory(formats)
add_subdirectory(universe)
add_subdirectory(commands)
add_subdirectory(local)
add_subdirectory(gpu)
add_subdirectory(hybrid)
add_subdirectory(store)
add_subdirectory(cluster)
add_subdirectory(supervisor)
add_subdirectory(actors)
add_subdirectory(server)
add_subdirectory(cli)
add_subdirectory(packaging)

if(LIFED_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
if(LIFED_TESTS OR LIFED_FUZZ)
  add_subdirectory(fuzz)
endif()
