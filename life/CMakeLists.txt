lifed_library(life
  ash.cpp auto_engine.cpp board.cpp budget.cpp cells_engine.cpp count.cpp digest.cpp editor.cpp
  edits.cpp engine.cpp flattening.cpp flight.cpp grid.cpp grid_spelling.cpp hashlife.cpp hashlife_engine.cpp
  hensel.cpp kernel.cpp leaf_kernel.cpp object.cpp partition.cpp picture.cpp quadtree.cpp refusal.cpp
  region.cpp row.cpp rule.cpp scan.cpp seams.cpp separation.cpp
  settle.cpp simd.cpp sketch.cpp square_table.cpp tiles_engine.cpp transitions.cpp
  tree_builder.cpp window.cpp world.cpp world_edits.cpp)
target_link_libraries(life PUBLIC Boost::headers fmt::fmt)
# Only Highway's headers are used; simd.hpp says why.
target_include_directories(life SYSTEM PRIVATE $<TARGET_PROPERTY:hwy::hwy,INTERFACE_INCLUDE_DIRECTORIES>)
target_compile_definitions(life PRIVATE HWY_DISABLED_TARGETS=HWY_SSSE3 HWY_IS_DEBUG_BUILD=0)
# Vectors wider than the target's never cross a call that is not inlined.
target_compile_options(life PRIVATE -Wno-psabi)
