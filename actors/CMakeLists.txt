find_library(CAF_IO_LIBRARY caf_io REQUIRED)
find_library(CAF_OPENSSL_LIBRARY caf_openssl REQUIRED)
find_package(OpenSSL 3 REQUIRED)

lifed_library(actors
  agenda.cpp archive.cpp cell.cpp curator.cpp gpu.cpp ledger.cpp listing.cpp network.cpp node.cpp
  registry.cpp replay.cpp revision.cpp root.cpp store.cpp tls_multiplexer.cpp tree.cpp trust.cpp
  universe.cpp workers.cpp)
target_link_libraries(actors
  PUBLIC cluster formats hybrid store supervisor OpenSSL::SSL
  PRIVATE ${CAF_IO_LIBRARY} ${CAF_OPENSSL_LIBRARY})
target_compile_definitions(actors PUBLIC LIFED_VERSION="${PROJECT_VERSION}")
