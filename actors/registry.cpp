#include <fmt/compile.h>

#include "actors/children.hpp"

namespace lifed {
namespace {

/// From the cells supervisor: the actors for patches that were sown.
struct Sown {
  uint64_t era;
  std::vector<Point> patches;
  std::vector<caf::actor> cells;
};

}  // namespace
}  // namespace lifed

CAF_ALLOW_UNSAFE_MESSAGE_TYPE(lifed::Sown)

namespace lifed {
namespace {

std::string name_of(Point patch) { return fmt::format(FMT_COMPILE("{},{}"), patch.x, patch.y); }

otp::ChildSpec cell_spec(Point patch, std::weak_ptr<const otp::ChildTable> siblings) {
  return {
      .name = name_of(patch),
      .start = spawn_cell,
      .restart = otp::Restart::transient,
      .shutdown = otp::kBrutalKill,
      .routine = true,
      .on_started =
          [patch, siblings = std::move(siblings)](const otp::ChildContext& parent,
                                                  const caf::actor& cell, uint64_t restarts,
                                                  const Completion&) {
            if (const auto child_table = restarts > 0 ? siblings.lock() : nullptr) {
              tell(parent.supervisor, *child_table, kRegistryName, CellRestarted{patch, cell});
            }
          },
  };
}

/// The registry actor. It maps each of a universe's patches to its cell actor, and has the cells
/// supervisor start and stop those actors.
class Registry {
 public:
  Registry(otp::Self& self, std::shared_ptr<const otp::ChildTable> siblings)
      : self_(self), siblings_(std::move(siblings)) {}

  caf::behavior behavior() {
    return {
        [this](Lookup& lookup) { on_lookup(std::move(lookup)); },
        [this](ReapAndSow& request) { on_reap_and_sow(std::move(request)); },
        [this](Sown& sown) { on_sown(sown); },
        [this](CellRestarted& news) { on_restarted(std::move(news)); },
    };
  }

 private:
  void on_reap_and_sow(ReapAndSow request) {
    if (request.from_scratch) {
      cells_.clear();
      ++era_;
      updates_awaited_ = 0;
    }
    if (era_ == 0) return;

    otp::Update update{.stop_all_others = request.from_scratch,
                       .completion = std::move(request.completion)};
    for (const Point patch : request.patches.reap) {
      cells_.erase(patch);
      update.stop.push_back(name_of(patch));
    }
    update.start.reserve(request.patches.sow.size());
    for (const Point patch : request.patches.sow) {
      cells_.emplace(patch, nullptr);
      update.start.push_back(cell_spec(patch, siblings_));
    }
    update.reply = [registry = caf::actor(&self_), era = era_,
                    sown = std::move(request.patches.sow)](otp::Self& supervisor,
                                                           std::vector<caf::actor> cells) mutable {
      supervisor.send(registry, Sown{era, std::move(sown), std::move(cells)});
    };
    ++updates_awaited_;
    tell(self_, *siblings_, kCellsName, std::move(update));
  }

  void on_sown(Sown& sown) {
    if (sown.era != era_) return;
    for (size_t i = 0; i < sown.patches.size(); ++i) record(sown.patches[i], sown.cells[i]);
    --updates_awaited_;
    answer_lookup();
  }

  void on_restarted(CellRestarted news) {
    record(news.patch, news.cell);
    tell(self_, *siblings_, kUniverseName, std::move(news));
  }

  void record(Point patch, const caf::actor& cell) {
    if (const auto entry = cells_.find(patch); entry != cells_.end()) entry->second = cell;
  }

  /// A universe has one round at a time, so only its latest lookup matters.
  void on_lookup(Lookup lookup) {
    asked_about_ = std::move(lookup.open);
    asker_ = caf::actor_cast<caf::actor>(self_.current_sender());
    answer_lookup();
  }

  void answer_lookup() {
    if (!asked_about_ || era_ == 0 || updates_awaited_ > 0) return;
    const OpenRoundPtr open = std::move(asked_about_);
    Found found{open->epoch, {}};
    found.cells.reserve(open->round->patches().size());
    for (const Point patch : open->round->patches()) {
      // A patch can be missing if the round has been abandoned since.
      const auto entry = cells_.find(patch);
      found.cells.push_back(entry != cells_.end() ? entry->second : nullptr);
    }
    self_.send(std::exchange(asker_, {}), std::move(found));
  }

  otp::Self& self_;
  std::shared_ptr<const otp::ChildTable> siblings_;
  boost::unordered_flat_map<Point, caf::actor, PointHash> cells_;
  /// How many times the universe has listed every patch. While it is 0 the registry answers no
  /// lookups. A `Sown` from an earlier era is ignored.
  uint64_t era_ = 0;
  int updates_awaited_ = 0;  ///< Updates that the cells supervisor has not yet answered.
  OpenRoundPtr asked_about_;
  caf::actor asker_;
};

}  // namespace

caf::actor spawn_registry(const otp::ChildContext& parent) {
  return otp::spawn<Registry>(parent.supervisor, parent.siblings);
}

}  // namespace lifed
