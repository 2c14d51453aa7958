#pragma once

#include "commands/reply.hpp"

// Encodes replies and channel messages as bytes, in each `Style`.

namespace lifed {

std::string encode(Reply reply, Style style);

/// Replies that have been encoded, one after another.
struct EncodedReplies {
  std::string text;
  /// Where each reply but the last ends in `text`.
  std::vector<size_t> ends{};
};

/// Encodes a record that has no list, and appends it to `out`.
void append_encoded(std::string& out, const Record& record, Style style);

/// Encodes a message from a channel. Unlike a reply, it answers no request.
std::string encode_message(std::string_view channel, const Record& fields, Style style);

/// Escapes and quotes `text` as a JSON string.
std::string json_string(std::string_view text);

/// Formats a record as `generation=1 population=3`.
std::string to_text(const Record& record);
/// Formats a record as `{"generation":1,"population":3}`.
std::string to_json(const Record& record);

}  // namespace lifed
