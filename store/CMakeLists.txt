find_package(SQLite3 REQUIRED)
find_library(ZSTD_LIBRARY zstd REQUIRED)

lifed_library(store backup.cpp bytes.cpp cells.cpp database.cpp effect.cpp folder.cpp history.cpp
  page_reader.cpp records.cpp repair.cpp schema.cpp store.cpp)
target_link_libraries(store PUBLIC formats PRIVATE SQLite3::SQLite3 ${ZSTD_LIBRARY})
