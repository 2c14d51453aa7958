lifed_library(formats
  builtins.cpp gzip.cpp pattern.cpp rle_header.cpp rle_reader.cpp rle_writer.cpp source.cpp)
target_link_libraries(formats PUBLIC life PRIVATE ZLIB::ZLIB)
