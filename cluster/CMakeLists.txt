lifed_library(cluster)
target_link_libraries(cluster PUBLIC store)
