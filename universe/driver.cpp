#include "universe/driver.hpp"

#include <fmt/format.h>

#include <ranges>

#include "universe/edit_pipeline.hpp"
#include "universe/memory.hpp"

namespace lifed {

UniverseDriver::~UniverseDriver() {
  universe_->release(claim_);
  give_up();
}

void UniverseDriver::claim(std::function<void()> wake) {
  claim_ = universe_->claim(std::move(wake));
  last_ = universe_->last();
  update_run_job();
}

// A round, in five steps.

/// 1. Take the patches that are awake. 2. Ask each one to advance.
void UniverseDriver::begin_round(const Count& wanted) {
  open_ = std::make_shared<OpenRound>();
  round_time_ = {};
  owes_round_ = false;
  open_->epoch = ++epoch_;
  open_->round = last_->engine->plan(last_->world, wanted);
  unanswered_ = open_->round->patches().size();
  answers_.assign(unanswered_, nullptr);
  if (unanswered_ > 0) return executor_.start_steps(open_);
  const Count generation = last_->world.generation();
  end_round();
  if (last_->world.generation() != generation) ticks_.rest(executor_.now());
  executor_.proceed_soon();
}

/// 3. Wait for the answers, without holding a thread.
void UniverseDriver::on_answer(uint64_t epoch, size_t index, std::shared_ptr<Step> step) {
  if (!is_current(epoch) || has_answer(index)) return;
  answers_[index] = std::move(step);
  if (--unanswered_ > 0) return;
  end_round();
  proceed();
}

/// 4. Reduce their reap and sow lists. 5. Commit.
void UniverseDriver::end_round() {
  const OpenRoundPtr open = std::move(open_);
  const auto answers = std::exchange(answers_, {});
  edits_due_ = edits_.size();
  Commit next = *last_;
  next.work += round_time_.seconds();
  try {
    next.world = open->round->reduce(answers);
    admit(*next.engine, next.world, *last_, allowance_of(*universe_));
  } catch (const Refusal& refusal) {
    if (last_->run) {
      universe_->context().log(
          SharedContext::Severity::warning,
          fmt::format("the run of {} has stopped: {}", universe_->name(), refusal.what()));
    }
    return halt(refusal);
  }
  const Count generations = next.world.generation() - last_->world.generation();
  if (!commit(std::move(next))) return;
  ticks_.advance(generations);
  universe_->context().generations += as_double(generations);
}

void UniverseDriver::abandon_round() {
  if (open_) open_->abandoned = true;
  answers_.clear();
  open_ = nullptr;
}

/// Returns false, and commits nothing, if a successor has taken over or the universe has closed.
bool UniverseDriver::commit(Commit next) {
  if (run_is_over(next)) next.run.reset();
  CommitPtr committed = universe_->commit(claim_, std::move(next));
  superseded_ = !committed;
  if (committed) adopt_commit(std::move(committed));
  return !superseded_;
}

/// Makes `next` the driver's last commit, and tells the executor.
void UniverseDriver::adopt_commit(CommitPtr next) {
  const CommitPtr before = std::exchange(last_, std::move(next));
  update_run_job();
  executor_.on_commit(*before, *last_);
}

// Ticks and runs are listed as jobs.

JobPtr UniverseDriver::add_job(std::string_view kind) {
  return universe_->context().jobs.add(
      {kind, universe_->name(), Stop::cancel, [universe = universe_, flag = has_cancelled_] {
         *flag = true;
         universe->wake();
       }});
}

void UniverseDriver::update_run_job() {
  const std::optional<Run>& run = last_->run;
  const Count& generation = last_->world.generation();
  if (!run) {
    if (const JobPtr job = std::exchange(run_job_, nullptr)) job->finish();
  } else if (!run_job_) {
    run_job_ = add_job("run");
    run_start_ = generation;
  } else if (run->until && *run->until > run_start_ && generation >= run_start_) {
    run_job_->progress =
        as_double(1000 * (generation - run_start_) / (*run->until - run_start_)) / 1000;
  }
}

void UniverseDriver::stop_cancelled() {
  if (!*has_cancelled_ || !has_cancelled_->exchange(false)) return;
  if (run_job_ && run_job_->is_cancelled()) {
    // The job lasts until the store knows that the run is over, and then `cancel` is answered.
    Done done = [job = std::exchange(run_job_, nullptr)](const Outcome&) { job->finish(); };
    set_run(std::nullopt);
    confirm(done);
  }
  if (ticks_.refuse_cancelled(last_)) abandon_round();
}

// What to do between rounds.

void UniverseDriver::take_submissions() {
  take_update();
  if (superseded_) return give_up();
  if (writing_) return;
  inbox_.append_range(universe_->take_submissions(claim_) | std::views::as_rvalue);
  stop_cancelled();
  // A request stays in the inbox while it is accepted, so that it is answered even if that throws.
  for (; !inbox_.empty(); inbox_.pop_front()) {
    Submission& submission = inbox_.front();
    std::visit([&](auto& request) { accept(request, submission); }, submission.request);
  }
  proceed();
}

void UniverseDriver::accept(Edit& /*edit*/, Submission& submission) {
  edits_.push_back(std::move(submission));
}

void UniverseDriver::accept(Tick& tick, Submission& submission) {
  Done& done = submission.done;
  if (last_->run) return done({Refusal(Code::busy, "the universe is running; pause it first")});
  if (auto failure = storage_failure()) return done({std::move(failure)});
  if (!ticks_.has_ticks()) edits_due_ = edits_.size();
  // The ticks of a replay are part of the job that loads the universe.
  ticks_.add(std::move(tick), std::move(done), universe_->is_loading() ? nullptr : add_job("tick"),
             submission.transaction);
}

void UniverseDriver::accept(Run& run, Submission& submission) {
  Done& done = submission.done;
  if (ticks_.has_ticks())
    return done({Refusal(Code::busy, "another client's tick is under way; wait for it, or pause")});
  if (auto failure = storage_failure()) return done({std::move(failure)});
  set_run(std::move(run));
  confirm(done);
}

void UniverseDriver::accept(Pause& /*pause*/, Submission& submission) {
  halt(Refusal(Code::paused, "the tick was paused"));
  for (Submission& edit : std::exchange(edits_, {})) {
    if (is_stopped_by_pause(edit.request, last_->world)) {
      edit.done({paused_universe()});
    } else {
      edits_.push_back(std::move(edit));
    }
  }
  edits_due_ = std::min(edits_due_, edits_.size());
  confirm(submission.done);
}

void UniverseDriver::accept(Restore& restore, Submission& submission) {
  commit(std::move(restore.commit));
  confirm(submission.done);
}

void UniverseDriver::accept(Hold& /*hold*/, Submission& submission) {
  holder_ = submission.transaction;
  // Each hold waits for one round, so that transactions cannot starve a tick or a run.
  owes_round_ = !open_;
  holds_.push_back(std::move(submission.done));
}

std::optional<Refusal> UniverseDriver::storage_failure() const {
  return universe_->is_stored() ? universe_->journal()->failure() : std::nullopt;
}

/// Replies to a request with the last commit, once that commit's head is safely stored.
void UniverseDriver::confirm(Done& done) {
  if (superseded_) return done({universe_->why_interrupted()});
  after_saving_head(universe_, Durability::synced, std::move(done))({.after = last_});
}

/// Ends the run, and refuses all ticks with `why`.
void UniverseDriver::halt(const Refusal& why) {
  set_run(std::nullopt);
  stop_ticks(why);
}

void UniverseDriver::set_run(std::optional<Run> run) {
  abandon_round();
  ticks_.restart_run();
  if (!run && !last_->run) return;
  Commit next = *last_;
  next.run = std::move(run);
  commit(std::move(next));
}

void UniverseDriver::stop_ticks(const Refusal& why) {
  while (ticks_.has_ticks()) ticks_.take_first().done({why, last_});
}

void UniverseDriver::proceed() {
  // While a transaction holds the universe, the run and other clients' ticks stand still.
  const auto may_tick = [this] {
    return holder_ == 0 || !holds_.empty() || ticks_.put_first(holder_);
  };
  while (!open_ && editing_.empty() && !writing_ && !superseded_) {
    if (auto tick = may_tick() ? ticks_.take_finished(last_) : std::nullopt) {
      const auto durability = ticks_.has_ticks() ? Durability::grouped : Durability::prompt;
      executor_.reply({after_saving_head(universe_, durability, std::move(tick->done)),
                       {.after = last_, .before = std::move(tick->before)}});
      continue;
    }
    if (last_->engine->wants_to_relocate(last_->world)) return begin_round(0);
    const bool edits_first = edits_due_ > 0 || !may_tick() || (!holds_.empty() && !owes_round_);
    const Count wanted = edits_first ? 0 : ticks_.wanted(last_, executor_.now());
    if (wanted > 0) return begin_round(wanted);
    if (edits_.empty()) {
      for (const Done& done : std::exchange(holds_, {})) done({.after = last_});
      return set_alarm();
    }
    begin_edits();
  }
}

void UniverseDriver::set_alarm() {
  if (!last_->run || holder_ != 0 || ticks_.due() >= alarm_) return;
  alarm_ = ticks_.due();
  executor_.set_alarm(alarm_);
}

void UniverseDriver::on_alarm(Executor::Time time) {
  if (time == alarm_) alarm_ = Executor::Time::max();
  proceed();
}

// Edits. They are prepared, then stored, and only then committed.

void UniverseDriver::begin_edits() {
  const auto next = [this]() -> Edit& { return std::get<Edit>(edits_.front().request); };
  std::vector<Edit> batch;
  do {
    batch.push_back(std::move(next()));
    editing_.push_back(std::move(edits_.front().done));
    edits_.pop_front();
  } while (!edits_.empty() && is_strokes(batch.front()) && is_strokes(next()));
  edits_due_ -= std::min(edits_due_, batch.size());

  if (!is_slow(batch, last_->world)) {
    return finish_edits(
        prepare_edits(std::move(batch), *last_, *universe_, {allowance_of(*universe_)}));
  }
  // Drawing goes on through a pause, since a user who draws and then pauses means both.
  JobTable& jobs = universe_->context().jobs;
  edit_job_ = jobs.add({batch.front().command, universe_->name(),
                        is_strokes(batch.front()) ? Stop::cancel : Stop::pause});
  const auto deliver = executor_.prepared_edits_receiver();
  const auto refuse = [deliver, last = last_, count = batch.size()](const Refusal& why) {
    deliver({*last, std::vector<Outcome>(count), {}, why});
  };
  auto prepare = [batch = std::move(batch), last = last_, universe = universe_, job = edit_job_,
                  deliver]() mutable {
    PreparedEdits edits = prepare_edits(std::move(batch), *last, *universe,
                                        budget_for_edit(universe, [job] { job->check(); }));
    job->finish();
    job->check();
    deliver(std::move(edits));
  };
  jobs.start(edit_job_, std::move(prepare), refuse);
}

void UniverseDriver::on_prepared(PreparedEdits edits) {
  edit_job_ = nullptr;
  finish_edits(std::move(edits));
  proceed();
}

void UniverseDriver::finish_edits(PreparedEdits edits) {
  if (superseded_) return;
  edits.next.run = last_->run;
  if (run_is_over(edits.next)) edits.next.run.reset();
  store_and_commit(universe_, claim_, std::move(edits), std::exchange(editing_, {}));
  take_update();
}

/// Catches up with what the edit pipeline has committed, and sends its replies.
void UniverseDriver::take_update() {
  UniverseState::StateUpdate update = universe_->take_update(claim_);
  writing_ = update.writing;
  holder_ = update.holder;
  superseded_ = !update.last;
  if (update.last && update.last != last_) adopt_commit(std::move(update.last));
  for (PendingReply& reply : update.replies) executor_.reply(std::move(reply));
}

/// Abandons all work, and refuses every request that this driver has taken.
void UniverseDriver::give_up() {
  abandon_round();
  const Refusal why = universe_->why_interrupted();
  if (edit_job_) edit_job_->cancel(why);
  if (run_job_) run_job_->finish();
  for (const Done& done : std::exchange(holds_, {})) done({why});
  stop_ticks(why);
  for (const Done& done : std::exchange(editing_, {})) done({why});
  for (const Submission& submission : std::exchange(edits_, {})) submission.done({why});
  for (const Submission& submission : std::exchange(inbox_, {})) submission.done({why, last_});
}

}  // namespace lifed
