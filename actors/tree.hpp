#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "actors/gpu.hpp"
#include "actors/ledger.hpp"
#include "supervisor/receipt.hpp"
#include "supervisor/report.hpp"

namespace lifed {

struct TableMemory;

/// The supervision tree with its universes, as the rest of the program sees it. Any thread may
/// call.
///
///     root                       one_for_one
///     ├── gpu                    owns the device
///     └── universes              dynamic
///         └── main               one_for_one
///             ├── universe       orders jobs; fans out, reduces, commits
///             ├── registry       position -> cell actor
///             └── cells          dynamic
///                 └── 0,1        a cell actor
class Tree {
 public:
  struct Options {
    int threads = 1;
    size_t memory = std::numeric_limits<size_t>::max();
    otp::Listener on_report{};
    Commons::Listener on_commit{};
    GpuOptions gpu{};
  };

  struct Actor {
    std::string path;
    uint64_t restarts;
    bool supervisor;
    bool running;
  };

  /// Returns once the tree has started. It has no universes yet.
  explicit Tree(Options options);
  ~Tree();
  Tree(const Tree&) = delete;
  Tree& operator=(const Tree&) = delete;

  /// Answers every job, and stops the actors in the reverse of their starting order.
  void stop();

  int threads() const { return threads_; }
  const Commons& commons() const { return *commons_; }

  /// The engine that a user names, for one universe. Throws an `unknown` refusal that lists the
  /// names.
  EnginePtr make_engine(std::string_view name) const;

  // These throw a refusal and change nothing, or drop the receipt once the tree shows the change.
  LedgerPtr create(const std::string& name, World world, EnginePtr engine,
                   const otp::Receipt& receipt = {});
  void drop(const std::string& name, const otp::Receipt& receipt = {});
  void crash(std::string_view path, otp::Receipt receipt = {});

  /// Throws an `unknown` refusal if there is no such universe.
  LedgerPtr find(const std::string& name) const;
  /// In order of name.
  std::vector<LedgerPtr> universes() const;
  /// Every actor below the root, each supervisor before its children.
  std::vector<Actor> actors() const;

 private:
  struct System;

  int threads_;
  std::shared_ptr<Commons> commons_;
  std::shared_ptr<Accelerator> accelerator_;
  std::shared_ptr<TableMemory> tables_;
  mutable std::mutex mutex_;
  std::map<std::string, LedgerPtr> ledgers_;
  std::unique_ptr<System> system_;
};

}  // namespace lifed
