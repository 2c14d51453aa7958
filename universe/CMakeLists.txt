lifed_library(universe)
target_link_libraries(universe PUBLIC life)
