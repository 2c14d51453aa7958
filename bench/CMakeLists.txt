add_executable(lifed_ceiling ceiling.cpp)
target_include_directories(lifed_ceiling PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(lifed_ceiling PRIVATE hwy::hwy Threads::Threads)
