find_package(GIF 5.1 REQUIRED)
find_package(PNG REQUIRED)

lifed_library(formats)
target_link_libraries(formats PUBLIC life PRIVATE GIF::GIF PNG::PNG ZLIB::ZLIB)
