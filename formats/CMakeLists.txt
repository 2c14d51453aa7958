find_package(GIF 5.1 REQUIRED)
find_package(PNG REQUIRED)

lifed_library(formats
  apgcode.cpp builtins.cpp canvas.cpp cell_by_cell.cpp gzip.cpp images.cpp macrocell_reader.cpp
  macrocell_writer.cpp mcell.cpp pattern.cpp readers.cpp rle_header.cpp rle_reader.cpp
  rle_writer.cpp source.cpp)
target_link_libraries(formats PUBLIC life PRIVATE GIF::GIF PNG::PNG ZLIB::ZLIB)
