file(GLOB web_files CONFIGURE_DEPENDS ../web/*.css ../web/*.html ../web/*.js ../web/*.svg)
add_custom_command(OUTPUT web_files.cpp
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=web_files.cpp "-DFILES=${web_files}"
          -P ${CMAKE_CURRENT_SOURCE_DIR}/embed_web.cmake
  DEPENDS embed_web.cmake ${web_files} VERBATIM)

lifed_library(server web_files.cpp)
compile_in_batches(server)
# The small program links the first two alone. GCC warns of the others' coroutines in a batch.
set_source_files_properties(protocol/encoding.cpp protocol/parser.cpp net/http.cpp net/server.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(server PUBLIC actors commands PRIVATE Boost::json)
