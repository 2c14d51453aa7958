lifed_library(hybrid accelerator.cpp hybrid_engine.cpp placement.cpp resident.cpp territory.cpp)
target_link_libraries(hybrid PUBLIC gpu life Threads::Threads)
