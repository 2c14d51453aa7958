lifed_library(life
  board.cpp cells_engine.cpp count.cpp digest.cpp editor.cpp edits.cpp engine.cpp grid.cpp
  kernel.cpp refusal.cpp region.cpp row.cpp rule.cpp scan.cpp tiles_engine.cpp window.cpp)
target_link_libraries(life PUBLIC Boost::headers fmt::fmt PRIVATE hwy::hwy)
