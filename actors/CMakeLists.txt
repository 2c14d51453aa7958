lifed_library(actors agenda.cpp cell.cpp gpu.cpp ledger.cpp registry.cpp tree.cpp universe.cpp)
target_link_libraries(actors PUBLIC formats hybrid supervisor)
