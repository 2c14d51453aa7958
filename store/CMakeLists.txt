find_package(SQLite3 REQUIRED)
find_library(ZSTD_LIBRARY zstd REQUIRED)

lifed_library(store bytes.cpp cells.cpp database.cpp effect.cpp folder.cpp history.cpp records.cpp
  store.cpp)
target_link_libraries(store PUBLIC formats PRIVATE SQLite3::SQLite3 ${ZSTD_LIBRARY})
