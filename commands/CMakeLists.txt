lifed_library(commands)
compile_in_batches(commands)
target_link_libraries(commands PUBLIC formats universe)
