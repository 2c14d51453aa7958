add_executable(lifed
  backup.cpp client.cpp data_folder.cpp files.cpp log.cpp main.cpp memory.cpp prompt.cpp recorder.cpp
  remote.cpp run.cpp serve.cpp terminal.cpp watch.cpp worker.cpp)

add_dependencies(lifed check_layers)
target_precompile_headers(lifed REUSE_FROM precompiled)

if(NOT LIFED_SANITIZE)
  # Regions are made on one thread and freed on another, which glibc's malloc is slow at.
  find_package(mimalloc REQUIRED)
  # The loader looks each of 25,000 symbols up in the libraries in turn, so those that have most of
  # them go first. That is a sixth of a short run.
  target_link_libraries(lifed PRIVATE -Wl,--no-as-needed mimalloc ${CAF_CORE_LIBRARY} ${CAF_IO_LIBRARY}
                                      crypto c -Wl,--as-needed)
endif()
find_library(EDIT_LIBRARY edit REQUIRED)
target_link_libraries(lifed PRIVATE server CLI11::CLI11 ${EDIT_LIBRARY})
