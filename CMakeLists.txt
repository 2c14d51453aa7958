cmake_minimum_required(VERSION 3.25)
project(lifed VERSION 0.1.0 DESCRIPTION "A Game of Life simulation service" LANGUAGES CXX)

option(LIFED_TESTS "Build the tests and the benchmark" ON)
option(LIFED_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

set(flags -Wall -Wextra)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # GCC 12 raises these falsely inside Boost.Multiprecision, std::variant and std::string.
  list(APPEND flags -Wno-array-bounds -Wno-maybe-uninitialized -Wno-restrict
                      -Wno-stringop-overflow -Wno-stringop-overread -Wno-aggressive-loop-optimizations)
endif()
if(LIFED_SANITIZE)
  list(APPEND flags -fsanitize=address,undefined -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
endif()
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${flags}>")

find_package(Boost 1.81 REQUIRED COMPONENTS json)
find_package(CLI11 REQUIRED)
find_package(fmt 9 REQUIRED)
find_package(hwy REQUIRED)
find_package(spdlog REQUIRED)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)

# Makes the current folder a library. Headers are named from the top: "life/board.hpp".
function(lifed_library name)
  add_library(${name} STATIC ${ARGN})
  target_include_directories(${name} PUBLIC ${PROJECT_SOURCE_DIR})
endfunction()

# Each links only to those before it.
add_subdirectory(life)
add_subdirectory(formats)
add_subdirectory(gpu)
add_subdirectory(hybrid)
add_subdirectory(supervisor)
add_subdirectory(actors)
add_subdirectory(server)
add_subdirectory(cli)

if(LIFED_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
