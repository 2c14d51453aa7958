#pragma once

#include "commands/reply.hpp"

// Replies as bytes, in each of the styles.

namespace lifed {

std::string encode(Reply reply, Style style);

/// Replies that have been encoded, one after another.
struct EncodedReplies {
  std::string text;
  /// Where each reply but the last ends in `text`.
  std::vector<size_t> ends{};
};

/// The same for a record with no list, at the end of `out`.
void append_encoded(std::string& out, const Record& record, Style style);

/// A message from a channel, which no request asked for.
std::string encode_message(std::string_view channel, const Record& fields, Style style);

/// In quotes.
std::string json_string(std::string_view text);

/// `generation=1 population=3`
std::string to_text(const Record& record);
/// `{"generation":1,"population":3}`
std::string to_json(const Record& record);

}  // namespace lifed
