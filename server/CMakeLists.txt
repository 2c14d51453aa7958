lifed_library(server
  analysis_commands.cpp
  arguments.cpp call.cpp cell_text.cpp channels.cpp command.cpp connection.cpp
  connection_commands.cpp edit_commands.cpp parser.cpp read_commands.cpp redis_commands.cpp
  reply.cpp server.cpp session.cpp time_commands.cpp tree_commands.cpp)
target_link_libraries(server PUBLIC actors formats PRIVATE Boost::json)
target_compile_definitions(server PUBLIC LIFED_VERSION="${PROJECT_VERSION}")
