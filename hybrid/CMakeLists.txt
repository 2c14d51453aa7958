lifed_library(hybrid)
compile_in_batches(hybrid)
target_link_libraries(hybrid PUBLIC gpu life Threads::Threads)
