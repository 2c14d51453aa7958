lifed_library(local)
target_link_libraries(local PUBLIC commands Threads::Threads)
