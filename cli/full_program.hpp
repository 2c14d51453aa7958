#pragma once

#include <future>

#include "cli/log.hpp"
#include "cli/prompt.hpp"
#include "cli/subcommands.hpp"
#include "cli/tls_client.hpp"
#include "universe/host.hpp"

// lifed is built as two programs with one `main`. Loading CAF, OpenSSL and SQLite takes several
// times as long as a short `lifed run` or `lifed cli`. So the program that users start leaves them
// out, and replaces itself with the full program, libexec/lifed/lifed, when it needs one of them.

namespace lifed::cli {

/// A host for `lifed run`, and the way to wait for its work.
struct RunHost {
  std::shared_ptr<Host> host;
  /// Returns true once the future is ready, or false when the time has passed.
  std::function<bool(std::future<Outcome>&, std::chrono::milliseconds)> wait_for;
};

/// What only the full program can do.
struct FullProgram {
  void (*start_log)(const LogOptions&);
  int (*serve)(const ServeOptions&);
  int (*worker)(const WorkerOptions&);
  int (*backup)(const BackupOptions&);
  int (*restore)(const BackupOptions&);
  std::unique_ptr<Prompt> (*open_prompt)();
  std::unique_ptr<TlsClient> (*start_tls)(boost::asio::ip::tcp::socket&, const RemoteOptions&);
  RunHost (*make_gpu_host)(const Resources&);
};

/// The arguments of `main`.
inline char** program_arguments = nullptr;

/// In the small program this starts the full one with the same arguments, and does not return. So
/// call it before reading any input.
const FullProgram& full_program();

}  // namespace lifed::cli
