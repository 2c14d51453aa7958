add_executable(lifed
  client.cpp files.cpp log.cpp main.cpp memory.cpp prompt.cpp recorder.cpp remote.cpp run.cpp serve.cpp
  terminal.cpp watch.cpp worker.cpp)
find_library(EDIT_LIBRARY edit REQUIRED)
target_link_libraries(lifed PRIVATE server CLI11::CLI11 ${EDIT_LIBRARY})
if(NOT LIFED_SANITIZE)
  # Regions are made on one thread and freed on another, which glibc's malloc is slow at.
  find_package(mimalloc REQUIRED)
  target_link_libraries(lifed PRIVATE -Wl,--no-as-needed mimalloc -Wl,--as-needed)
endif()
