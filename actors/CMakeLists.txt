lifed_library(actors
  agenda.cpp archive.cpp cell.cpp curator.cpp gpu.cpp ledger.cpp registry.cpp replay.cpp
  revision.cpp store.cpp tree.cpp universe.cpp)
target_link_libraries(actors PUBLIC formats hybrid store supervisor)
