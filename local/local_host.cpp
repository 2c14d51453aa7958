#include "local/local_host.hpp"

#include "commands/call.hpp"
#include "universe/driver.hpp"

namespace lifed {

/// The executor of one universe. It runs the driver on the owner's thread, and the steps on any of
/// the loop's threads.
class LocalHost::Universe final : Executor, public std::enable_shared_from_this<Universe> {
 public:
  Universe(UniversePtr state, TaskLoop& loop) : loop_(loop), driver_(std::move(state), *this) {}

  void start() {
    driver_.claim([&loop = loop_, weak = weak_from_this()] {
      loop.post(with_driver(weak, &UniverseDriver::take_submissions));
    });
  }

 private:
  using Weak = std::weak_ptr<Universe>;

  /// A task that calls a function of the driver, unless the universe has been dropped by then.
  template <class Function, class... Args>
  static TaskLoop::Task with_driver(Weak weak, Function function, Args... args) {
    return [weak = std::move(weak), function, ... args = std::move(args)]() mutable {
      if (const auto self = weak.lock()) (self->driver_.*function)(std::move(args)...);
    };
  }

  /// One patch's step, which goes back into the queue after each slice.
  struct RunningStep {
    TaskLoop& loop;
    Weak universe;
    OpenRoundPtr open;
    size_t index;
    std::shared_ptr<Step> step{};
  };

  static void post_slice(std::shared_ptr<RunningStep> running) {
    TaskLoop& loop = running->loop;
    loop.post_parallel([running = std::move(running)] {
      auto& [loop, universe, open, index, step] = *running;
      if (open->abandoned) return;
      if (!step) step = open->round->start(index);
      if (!step->resume()) {
        return step->await([again = running]() mutable { post_slice(std::move(again)); });
      }
      loop.post(
          with_driver(universe, &UniverseDriver::on_answer, open->epoch, index, std::move(step)));
    });
  }

  void start_steps(const OpenRoundPtr& open) override {
    for (size_t i = 0; i < open->round->patches().size(); ++i)
      post_slice(std::make_shared<RunningStep>(loop_, weak_from_this(), open, i));
  }

  std::function<void(PreparedEdits)> prepared_edits_receiver() override {
    return [&loop = loop_, weak = weak_from_this()](PreparedEdits edits) {
      loop.post(with_driver(weak, &UniverseDriver::on_prepared, std::move(edits)));
    };
  }

  void proceed_soon() override {
    loop_.post(with_driver(weak_from_this(), &UniverseDriver::proceed));
  }

  void set_alarm(Time time) override {
    loop_.post_at(time, with_driver(weak_from_this(), &UniverseDriver::on_alarm, time));
  }

  Time now() const override { return std::chrono::steady_clock::now(); }

  TaskLoop& loop_;
  UniverseDriver driver_;
};

/// The host's only client. It runs even background work on the owner's thread.
class LocalHost::Caller final : public Client {
 public:
  explicit Caller(LocalHost& host) : host_(host) {}

  Host& host() const override { return host_; }
  void deliver(const Responder& to, Reply delivered) override {
    host_.loop_.post([this, answered = to.ticket(), delivered = std::move(delivered)]() mutable {
      // An earlier call that ended with an exception may still be answered.
      if (answered == ticket) reply = std::move(delivered);
    });
  }
  void in_background(std::function<void()> work) override { on_own_thread(std::move(work)); }
  void on_own_thread(std::function<void()> work) override { host_.loop_.post(std::move(work)); }

  uint64_t ticket = 0;  ///< The number of the call that is under way.
  std::optional<Reply> reply;

 private:
  LocalHost& host_;
};

LocalHost::LocalHost(int threads, size_t memory)
    : Host(std::make_shared<SharedContext>(threads, memory, false)),
      loop_(threads),
      caller_(std::make_shared<Caller>(*this)) {
  context().jobs.launch = [this](const Job& /*job*/, JobTable::Work& work) {
    loop_.post_parallel(std::move(work));
  };
}

LocalHost::~LocalHost() {
  for (const UniversePtr& universe : universes()) universe->close(shutting_down());
}

Reply LocalHost::call(Words words) {
  static const CommandTable table(core_command_groups());
  caller_->reply.reset();
  Responder respond(caller_, ++caller_->ticket, Style::plain);
  respond.unless_refused([&] {
    const Command& command = table.find(words.empty() ? "" : words.front());
    std::string universe = caller_->begin_command(command, words, respond.style());
    respond.describe(command.name, universe);
    Call call{Arguments(command, std::move(words)), *caller_, respond, std::move(universe)};
    command.handler(call);
  });
  loop_.run_until([this] { return caller_->reply.has_value(); });
  return *std::exchange(caller_->reply, std::nullopt);
}

void LocalHost::update_drivers(const std::string& stopped, const UniversePtr& started,
                               Completion /*completion*/) {
  // A driver answers its requests as it is destroyed, so that waits until the host's lock is
  // released.
  if (auto driver = drivers_.extract(stopped)) loop_.post([driver = std::move(driver)] {});
  if (started) (drivers_[started->name()] = std::make_shared<Universe>(started, loop_))->start();
}

}  // namespace lifed
