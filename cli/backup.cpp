// `lifed backup` and `lifed restore`

#include "store/backup.hpp"

#include <fmt/format.h>

#include <csignal>

#include "cli/data_folder.hpp"
#include "cli/subcommands.hpp"

namespace lifed::cli {
namespace {

int copy_store(decltype(store::back_up)& copy, const BackupOptions& options) {
  // A limit on the size of files must fail the copy, and not leave half of it behind.
  std::signal(SIGXFSZ, SIG_IGN);
  const store::CopyReport report =
      copy(data_folder(options.data), options.file,
           options.allow_damage ? store::OnDamage::keep : store::OnDamage::refuse);
  fmt::print("universes={} bytes={}\n", report.universes, report.bytes);
  if (!report.damaged.empty())
    fmt::print(stderr, "lifed: the copy has damaged records of {}\n",
               fmt::join(report.damaged, ", "));
  if (report.replaced) fmt::print("the previous store is kept as {}\n", report.replaced->string());
  return 0;
}

}  // namespace

int backup(const BackupOptions& options) { return copy_store(store::back_up, options); }

int restore(const BackupOptions& options) { return copy_store(store::restore, options); }

}  // namespace lifed::cli
