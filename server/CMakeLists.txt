file(GLOB web_files CONFIGURE_DEPENDS ../web/*.css ../web/*.html ../web/*.js ../web/*.svg)
add_custom_command(OUTPUT web_files.cpp
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=web_files.cpp "-DFILES=${web_files}"
          -P ${CMAKE_CURRENT_SOURCE_DIR}/embed_web.cmake
  DEPENDS embed_web.cmake ${web_files} VERBATIM)

lifed_library(server
  analysis_commands.cpp arguments.cpp call.cpp call_log.cpp cell_text.cpp channels.cpp command.cpp connection.cpp
  connection_commands.cpp edit_commands.cpp history_commands.cpp http.cpp monitoring.cpp parser.cpp
  read_commands.cpp records.cpp redis_commands.cpp reply.cpp server.cpp session.cpp stream.cpp
  time_commands.cpp token.cpp tree_commands.cpp universe_choice.cpp view_commands.cpp web_files.cpp)
target_link_libraries(server PUBLIC actors formats PRIVATE Boost::json)
