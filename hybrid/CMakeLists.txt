lifed_library(hybrid)
target_link_libraries(hybrid PUBLIC gpu life Threads::Threads)
