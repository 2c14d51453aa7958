find_library(CAF_IO_LIBRARY caf_io REQUIRED)
find_library(CAF_OPENSSL_LIBRARY caf_openssl REQUIRED)
find_package(OpenSSL 3 REQUIRED)

lifed_library(actors)
compile_in_batches(actors)
target_link_libraries(actors
  PUBLIC cluster hybrid store supervisor OpenSSL::SSL
  PRIVATE ${CAF_IO_LIBRARY} ${CAF_OPENSSL_LIBRARY})
target_compile_definitions(actors PUBLIC LIFED_VERSION="${PROJECT_VERSION}")
