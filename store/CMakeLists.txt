find_package(SQLite3 REQUIRED)
find_library(ZSTD_LIBRARY zstd REQUIRED)

lifed_library(store)
compile_in_batches(store)
target_link_libraries(store PUBLIC universe PRIVATE SQLite3::SQLite3 ${ZSTD_LIBRARY})
