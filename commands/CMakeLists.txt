lifed_library(commands)
target_link_libraries(commands PUBLIC formats universe)
