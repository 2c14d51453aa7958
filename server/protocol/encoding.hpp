#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "life/base/refusal.hpp"
#include "life/board/world.hpp"

// What a command answers, apart from how it is written on the wire.

namespace lifed {

/// Items of one line each. Every item in `text` ends with a line feed.
struct List {
  std::string text;
};

/// Text that is one value, however many lines it has.
struct Body {
  std::string text;
};

/// Text that needs no quoting or escaping, however long.
struct Base64 {
  std::string text;
};

struct Field;
using Record = std::vector<Field>;

/// A record has at most one `List`, as its last field.
struct Field {
  std::string_view key;
  std::variant<Count, std::string, Bounds, List, Record, Base64> value;
};

/// A word that Redis clients look for, such as `PONG`. Other clients get a bare `OK`.
struct Word {
  std::string_view text;
};

/// The answer to `subscribe` or `unsubscribe`, which RESP gives channel by channel.
struct Subscribed {
  struct Channel {
    std::optional<std::string> name;
    size_t count;  ///< The connection's subscriptions, after this one changed.
  };
  std::string_view command;
  std::vector<Channel> channels;
};

/// The answer to `exec`: the replies of this many commands follow.
struct Executed {
  size_t replies;
};

using Reply = std::variant<Record, List, Body, Word, Subscribed, Executed, Refusal>;

/// How replies are written. `json` is `plain` with one JSON value in place of the fields.
enum class Style { plain, json, resp2, resp3 };

constexpr bool is_resp(Style style) { return style == Style::resp2 || style == Style::resp3; }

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
