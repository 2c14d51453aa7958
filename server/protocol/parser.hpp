#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "commands/command.hpp"
#include "life/base/limits.hpp"
#include "life/base/refusal.hpp"

namespace lifed {

/// One request, as it came off the wire.
struct Frame {
  enum class Kind {
    command,  ///< The next request follows as usual, even if this one has an error.
    broken,   ///< There is no telling where the next request starts: answer the error, and close.
    foreign,  ///< HTTP or TLS, as a web page could send: close with no reply.
  };

  Words words{};
  bool resp = false;
  std::optional<Refusal> error{};
  Kind kind = Kind::command;
};

/// Cuts a stream of bytes into requests: plain lines, or RESP arrays, which start with `*`.
class Parser {
 public:
  explicit Parser(size_t most_bytes = limits::kRequestBytes) : most_bytes_(most_bytes) {}

  /// Consumes `input` up to the end of the next request, and returns that request. If the request
  /// is not complete yet, consumes all of `input` and returns nothing.
  std::optional<Frame> next(std::string_view& input);

  /// Sets the most bytes that a request may have. The limit must never be lowered.
  void set_limit(size_t most_bytes) { most_bytes_ = most_bytes; }

  /// If set, this is told the memory that a large request takes as it arrives. It may throw a
  /// refusal, which breaks the request off.
  std::function<void(size_t bytes)> on_growth;

  bool in_request() const { return state_ != State::start; }

  /// Call this at the end of the stream. Returns an error frame if a request was cut short, or the
  /// request itself if only the line feed after its `<<END` marker is missing.
  std::optional<Frame> finish();

 private:
  enum class State { start, line, document, count, length, bulk, bulk_end };

  bool advance(std::string_view& input);
  bool on_line(std::string_view line);
  bool on_command_line(std::string_view line);
  bool on_document_line(std::string_view line);
  void charge(size_t bytes);
  Frame take();

  size_t most_bytes_;
  State state_ = State::start;
  Frame frame_;
  size_t bytes_ = 0;
  std::string partial_line_;
  size_t words_left_ = 0;
  size_t bulk_left_ = 0;
  std::string document_end_;
  size_t document_word_ = 0;
};

/// Writes a request as RESP, which takes any bytes.
std::string encode_request(const Words& words);

}  // namespace lifed
