lifed_library(cluster)
compile_in_batches(cluster)
target_link_libraries(cluster PUBLIC store)
