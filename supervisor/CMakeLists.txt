# CAF 0.17 has no CMake package.
find_path(CAF_INCLUDE_DIR caf/all.hpp REQUIRED)
find_library(CAF_CORE_LIBRARY caf_core REQUIRED)

lifed_library(supervisor)
compile_in_batches(supervisor)
target_include_directories(supervisor SYSTEM PUBLIC ${CAF_INCLUDE_DIR})
target_link_libraries(supervisor
  PUBLIC fmt::fmt ${CAF_CORE_LIBRARY} Boost::headers spdlog::spdlog Threads::Threads)
