#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "cli/subcommands.hpp"
#include "server/protocol/parser.hpp"

namespace lifed::cli {

/// A blocking connection to the daemon. It asks for replies as plain lines, or as JSON.
class DaemonClient {
 public:
  struct Answer {
    bool ok;
    std::string head;  ///< The fields after `OK`, without `lines=N`; or the whole `ERR` line.
    std::optional<std::string> lines;  ///< The lines after the first, if the reply has `lines=N`.

    /// The value of a field that needs no quotes. Empty if there is none.
    std::string field(std::string_view key) const;
  };

  explicit DaemonClient(const RemoteOptions& options);
  ~DaemonClient();
  DaemonClient(const DaemonClient&) = delete;
  DaemonClient& operator=(const DaemonClient&) = delete;

  bool json() const { return json_; }

  Answer ask(const Words& words);
  /// Like `ask`, but throws if the reply is an `ERR` line.
  Answer require(const Words& words);
  /// Reads the next line, such as a channel's message.
  std::string read_line();

 private:
  struct Socket;
  std::unique_ptr<Socket> socket_;
  bool json_;
};

}  // namespace lifed::cli
