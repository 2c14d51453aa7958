#include <spdlog/spdlog.h>

#include "actors/children.hpp"
#include "gpu/trial.hpp"

namespace lifed {
namespace {

using Open = caf::atom_constant<caf::atom("open")>;

struct Work {
  Accelerator::Job job;
};

}  // namespace
}  // namespace lifed

CAF_ALLOW_UNSAFE_MESSAGE_TYPE(lifed::Work)

namespace lifed {
namespace {

/// After this many errors the device is not used again, because each error costs a replay.
constexpr int kMostErrors = 3;

Profile measure(gpu::Device& device) {
  return {.cells_a_second = gpu::measure_peak_rate(device),
          .bytes = device.driver().free_bytes() / 10 * 9,
          .warps = device.driver().warps()};
}

/// The gpu actor. It owns the device, and runs on a thread of its own. A device error crashes the
/// actor, which closes the device.
class Gpu {
 public:
  Gpu(otp::Self& self, std::shared_ptr<GpuRecord> record)
      : self_(self), record_(std::move(record)) {}
  Gpu(const Gpu&) = delete;
  Gpu& operator=(const Gpu&) = delete;

  ~Gpu() {
    record_->accelerator->set_lease(nullptr);
    record_->accelerator->set_opener(nullptr);
  }

  caf::behavior behavior() {
    return {
        [this](Work& work) { run(std::exchange(work.job, nullptr)); },
        [this](Open) { open(); },
        [this](otp::Start&) { return on_start(); },
    };
  }

 private:
  otp::Started on_start() {
    if (!record_->why_given_up.empty()) {
      log_giving_up();
    } else if (record_->options.use != GpuOptions::Use::on_demand || record_->wanted) {
      open();
    } else {
      record_->accelerator->set_opener(
          [self = caf::actor(&self_)] { caf::anon_send(self, Open::value); });
    }
    return {};
  }

  void log_giving_up() const {
    spdlog::error("stepping on the CPU until lifed is restarted: {}", record_->why_given_up);
  }

  void note_if_sticky(const std::runtime_error& error) {
    if (dynamic_cast<const gpu::StickyError*>(&error) == nullptr) return;
    record_->why_given_up =
        fmt::format("{}, and after that error only a new process can use the GPU", error.what());
  }

  void open() {
    const bool again = std::exchange(record_->wanted, true);
    const GpuOptions& options = record_->options;
    try {
      device_.emplace(options.open());
      for (const gpu::Trial& trial : gpu::opening_trials()) run_trial(*device_, trial);
      const Profile profile = options.profile ? *options.profile : measure(*device_);
      record_->accelerator->set_lease(std::make_shared<Accelerator::Lease>(
          Accelerator::Lease{profile, [self = self_.address()](Accelerator::Job job) {
                               if (const auto actor = caf::actor_cast<caf::actor>(self))
                                 caf::anon_send(actor, Work{std::move(job)});
                             }}));
      spdlog::info("the GPU is ready: {:?}, with {} MiB free{}", device_->driver().name(),
                   profile.bytes >> 20,
                   again ? "; what it held is stepped again from the last snapshots" : "");
    } catch (const std::runtime_error& error) {
      device_.reset();
      record_->why_unusable = error.what();
      note_if_sticky(error);
      // Under `--device cuda`, the runtime itself reports a failure of the first opening.
      if (!again && options.use == GpuOptions::Use::always) return;
      if (!record_->why_given_up.empty()) return log_giving_up();
      spdlog::info("stepping on the CPU: {}", error.what());
    }
  }

  void run(const Accelerator::Job& job) {
    try {
      job(*device_);
    } catch (const gpu::OutOfMemory&) {
      record_->accelerator->note_full();
      spdlog::warn("the GPU's memory is full; it will be given smaller areas");
    } catch (const gpu::Error& error) {
      if (++record_->errors >= kMostErrors)
        record_->why_given_up = fmt::format("the GPU has failed {} times", kMostErrors);
      note_if_sticky(error);
      record_->accelerator->set_lease(nullptr);
      throw;
    }
  }

  otp::Self& self_;
  std::shared_ptr<GpuRecord> record_;
  std::optional<gpu::Device> device_;
};

}  // namespace

caf::actor spawn_gpu(const otp::ChildContext& parent, std::shared_ptr<GpuRecord> record) {
  return parent.supervisor.spawn<otp::ActorShell<Gpu>, caf::detached>(std::move(record));
}

}  // namespace lifed
