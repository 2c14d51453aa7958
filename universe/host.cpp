#include "universe/host.hpp"

#include <fmt/format.h>

#include <ranges>

#include "life/base/limits.hpp"

namespace lifed {
namespace {

void check_name(const std::string& name) {
  if (name.size() > limits::kNameLength) {
    throw Refusal(Code::limit,
                  fmt::format("a name has at most {} characters", limits::kNameLength));
  }
  const auto allowed = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '_' || c == '-' || c == '.';
  };
  if (name.empty() || name.starts_with('.') || !std::ranges::all_of(name, allowed)) {
    throw Refusal(Code::syntax, fmt::format("a name is letters, digits, _, - and ., and does not "
                                            "start with a dot; not {}",
                                            excerpt(name)));
  }
}

}  // namespace

/// A create, fork, drop or undrop that is under way. Like a `Completion`, it calls back when its
/// last reference is dropped, but it can also report a refusal.
struct Host::PendingChange {
  ~PendingChange() {
    if (finished) finished(std::move(failure));
  }

  Finished finished;
  std::optional<Refusal> failure;
};

UniversePtr Host::try_find(const std::string& name) const {
  const std::scoped_lock lock(mutex_);
  const auto found = universes_.find(name);
  return found != universes_.end() ? found->second : nullptr;
}

UniversePtr Host::find(const std::string& name) const {
  if (UniversePtr universe = try_find(name)) return universe;
  throw Refusal(Code::unknown, fmt::format("there is no universe {}", excerpt(name)));
}

std::vector<UniversePtr> Host::universes() const {
  const std::scoped_lock lock(mutex_);
  return universes_ | std::views::values | std::ranges::to<std::vector>();
}

size_t Host::universe_count() const {
  const std::scoped_lock lock(mutex_);
  return universes_.size();
}

UniversePtr Host::create(const std::string& name, const World& world, std::string_view engine,
                         Finished finished) {
  Commit first{{}, context_->make_engine(engine)};
  first.world = first.engine->adopt(world, {context_->allowance(0)});
  return add_new(name, std::move(first), nullptr, std::move(finished),
                 std::bind_front(&Storage::add, storage_));
}

void Host::fork(const std::string& name, const UniversePtr& source, const When& when,
                Finished finished) {
  const CommitPtr now = source->last();
  if (now->ended && !source->failure()) throw source->why_interrupted();
  const bool present = !source->failure() &&
                       when.revision.value_or(now->revision) == now->revision &&
                       when.generation.value_or(now->world.generation()) == now->world.generation();
  if (present) {
    const EnginePtr engine = context_->make_engine(now->engine->setting());
    add_new(name, {now->world, engine, now->revision, {}, now->notes}, source.get(),
            std::move(finished), std::bind_front(&Storage::add, storage_));
    return;
  }
  if (storage_ == nullptr) throw Refusal(Code::range, "with --ephemeral there is no history");
  add_new(name, blank(), source.get(), std::move(finished),
          [&](const UniversePtr& universe, Finished stored) {
            storage_->add_from_past(universe, source, when, std::move(stored));
          });
}

void Host::drop(const std::string& name, bool forever, Finished finished) {
  const UniversePtr universe = find(name);
  const auto pending = std::make_shared<PendingChange>(std::move(finished));
  const auto dropped = [this, universe, pending](const std::expected<bool, Refusal>& kept) {
    if (!kept) {
      pending->failure = kept.error();
      return;
    }
    context_->log(SharedContext::Severity::info,
                  fmt::format("dropped {}; {}", universe->name(),
                              *kept ? "undrop brings it back, for as long as --history has room"
                                    : "it is not kept, and cannot be brought back"));
    remove(universe, Refusal(Code::unknown, "the universe was dropped"), pending);
  };
  storage_ != nullptr ? storage_->drop(universe, forever, dropped) : dropped(false);
}

void Host::undrop(const std::string& name, const std::string& new_name, Finished finished) {
  if (storage_ == nullptr)
    throw Refusal(Code::range, "with --ephemeral a dropped universe is not kept");
  check_name(new_name);
  if (try_find(new_name)) {
    throw Refusal(Code::busy,
                  fmt::format("there is already a universe {}; give another name with as=NAME",
                              excerpt(new_name)));
  }
  // The new universe holds the name while the storage looks for the old one's records.
  const auto pending = std::make_shared<PendingChange>();
  const UniversePtr universe = add(new_name, blank(), storage_->make_journal(nullptr), pending);
  pending->finished = std::move(finished);
  storage_->undrop(
      universe, name, [this, universe, pending](const std::optional<Refusal>& failure) {
        universe->when_loaded([universe, pending] { pending->failure = universe->failure(); });
        if (!failure) return;
        remove(universe, *failure, pending);
        universe->finish_loading(failure);
      });
}

Commit Host::blank() const { return {Board(), context_->make_engine("auto")}; }

UniversePtr Host::add_to_load(const std::string& name, std::shared_ptr<Journal> journal,
                              const UniversePtr& replaced) {
  if (!replaced) return add(name, blank(), std::move(journal), nullptr);
  const std::scoped_lock lock(mutex_);
  const auto found = universes_.find(name);
  if (found == universes_.end() || found->second != replaced) return nullptr;
  found->second = std::make_shared<UniverseState>(name, blank(), context_, std::move(journal));
  update_drivers(name, found->second, nullptr);
  return found->second;
}

UniversePtr Host::add_new(const std::string& name, Commit first, const UniverseState* source,
                          Finished finished, const Store& store) {
  check_name(name);
  first.engine->admit(first.world);
  if (first.bytes() > context_->allowance(0)) refuse_for_memory(context_->allowance(0));
  const auto pending = std::make_shared<PendingChange>();
  UniversePtr universe =
      add(name, std::move(first), storage_ != nullptr ? storage_->make_journal(source) : nullptr,
          pending);
  // The callback is set after `add`, so that it is not called if `add` throws.
  pending->finished = std::move(finished);
  if (storage_ == nullptr) return universe;
  store(universe, [this, universe, pending](const std::optional<Refusal>& failure) {
    if (failure) remove(universe, *failure, pending);
    universe->finish_loading(failure);
    pending->failure = universe->failure();
  });
  return universe;
}

UniversePtr Host::add(const std::string& name, Commit first, std::shared_ptr<Journal> journal,
                      Completion completion) {
  const std::scoped_lock lock(mutex_);
  if (universes_.contains(name))
    throw Refusal(Code::busy, fmt::format("there is already a universe {}", excerpt(name)));
  if (universes_.size() >= limits::kUniverses)
    throw Refusal(Code::limit, fmt::format("there are already {} universes", limits::kUniverses));
  auto universe =
      std::make_shared<UniverseState>(name, std::move(first), context_, std::move(journal));
  universes_.emplace(name, universe);
  update_drivers({}, universe, std::move(completion));
  return universe;
}

void Host::remove(const UniversePtr& universe, const Refusal& why, Completion completion) {
  universe->close(why);
  const std::scoped_lock lock(mutex_);
  const auto found = universes_.find(universe->name());
  if (found == universes_.end() || found->second != universe) return;
  universes_.erase(found);
  update_drivers(universe->name(), nullptr, std::move(completion));
}

}  // namespace lifed
