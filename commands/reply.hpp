#pragma once

#include <variant>

#include "life/base/refusal.hpp"
#include "life/board/world.hpp"

// The values that a command can reply with. server/protocol/encoding.hpp turns them into bytes.

namespace lifed {

/// Items of one line each. Every item in `text` ends with a line feed.
struct List {
  std::string text;
};

/// Text that is one value, however many lines it has.
struct Body {
  std::string text;
};

/// Binary data. The daemon sends it in Base64.
struct Bytes {
  std::vector<uint64_t> words;
};

struct Field;
using Record = std::vector<Field>;

/// One named value of a record. A record has at most one `List`, which must be its last field.
struct Field {
  std::string_view key;
  std::variant<Count, std::string, Bounds, List, Record, Bytes> value;
};

/// A word that Redis clients look for, such as `PONG`. Other clients get a bare `OK`.
struct Word {
  std::string_view text;
};

/// The answer to `subscribe` or `unsubscribe`, which RESP gives channel by channel.
struct Subscribed {
  struct Channel {
    std::optional<std::string> name;
    size_t count;  ///< How many subscriptions the connection has after this change.
  };
  std::string_view command;
  std::vector<Channel> channels;
};

/// The answer to `exec`. It says how many replies follow, one for each queued command.
struct Executed {
  size_t replies;
};

using Reply = std::variant<Record, List, Body, Word, Subscribed, Executed, Refusal>;

/// How replies are written. `json` is `plain` with one JSON value in place of the fields.
enum class Style { plain, json, resp2, resp3 };

constexpr bool is_resp(Style style) { return style == Style::resp2 || style == Style::resp3; }

}  // namespace lifed
