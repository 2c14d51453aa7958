# Writes OUTPUT, the source of web_files(), from FILES.
set(type.css text/css)
set(type.html text/html)
set(type.js text/javascript)
set(type.svg image/svg+xml)

set(entries "")
foreach(file IN LISTS FILES)
  cmake_path(GET file FILENAME name)
  cmake_path(GET file EXTENSION extension)
  file(READ ${file} text)
  string(APPEND entries
    "  {\"/${name}\", \"${type${extension}}; charset=utf-8\", R\"lifed(${text})lifed\"},\n")
endforeach()

file(WRITE ${OUTPUT} "#include \"server/net/web_files.hpp\"
static constexpr lifed::WebFile kFiles[] = {
${entries}};
std::span<const lifed::WebFile> lifed::web_files() { return kFiles; }
")
