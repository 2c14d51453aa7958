find_package(GIF 5.1 REQUIRED)
find_package(PNG REQUIRED)

lifed_library(formats)
compile_in_batches(formats)
target_link_libraries(formats PUBLIC life PRIVATE GIF::GIF PNG::PNG ZLIB::ZLIB)
target_compile_definitions(formats PRIVATE ZLIB_CONST)
