#pragma once

#include <span>
#include <string_view>

namespace lifed {

/// One of the viewer's files, with its URL path and its content type.
struct WebFile {
  std::string_view path;
  std::string_view type;
  std::string_view text;
};

/// The files of web/, which the build puts into the program.
std::span<const WebFile> web_files();

}  // namespace lifed
