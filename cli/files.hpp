#pragma once

#include <string>
#include <string_view>

// Each throws an error that names the file and the cause.

namespace lifed::cli {

/// `-` is standard input.
std::string read_file(const std::string& path);

/// The token in a file or, if `path` is empty, in `LIFED_TOKEN`. Empty only if there is neither.
std::string read_token(const std::string& path);

/// Throws now what `write_file` is sure to throw later.
void check_writable(const std::string& path);

/// Replaces the file at once, so that a failure leaves what was there.
void write_file(const std::string& path, std::string_view bytes);

/// Writes to standard output, and flushes.
void print(std::string_view text);

}  // namespace lifed::cli
