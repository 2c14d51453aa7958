lifed_library(actors agenda.cpp cell.cpp ledger.cpp registry.cpp tree.cpp universe.cpp)
target_link_libraries(actors PUBLIC life supervisor)
