#include "supervisor/actor.hpp"

#include <stdexcept>

namespace lifed::otp {
namespace {

constexpr caf::atom_value kCategory = caf::atom("otp");
// Code 0 would mean no error.
constexpr uint8_t kCrash = 1;
constexpr uint8_t kShutdown = 2;

}  // namespace

caf::error crash_reason(const std::string& text) {
  return {kCrash, kCategory, caf::make_message(text)};
}

caf::error shutdown_reason(const std::string& text) {
  return {kShutdown, kCategory, caf::make_message(text)};
}

Exit classify(const caf::error& reason) {
  if (!reason) return Exit::normal;
  return reason.category() == kCategory && reason.code() == kShutdown ? Exit::shutdown
                                                                      : Exit::crash;
}

std::string describe(const caf::error& reason) {
  if (!reason) return "normal";
  if (reason.category() == kCategory) return reason.context().get_as<std::string>(0);
  return reason == caf::exit_reason::kill ? "killed" : caf::to_string(reason);
}

void ask_to_stop(const caf::actor& actor) {
  caf::anon_send(actor, caf::exit_msg{{}, shutdown_reason()});
}

void install_handlers(Self& self) {
  self.set_exception_handler([](std::exception_ptr& thrown) {
    try {
      std::rethrow_exception(thrown);
    } catch (const std::exception& exception) {
      return crash_reason(exception.what());
    } catch (...) {
      return crash_reason("unknown exception");
    }
  });
  self.set_default_handler(
      [](caf::scheduled_actor*, caf::message_view& message) -> caf::result<caf::message> {
        if (message.content().match_elements<Crash>()) throw std::runtime_error("crash requested");
        throw std::logic_error("unexpected message " + message.content().stringify());
      });
  // These actors make no CAF requests, so an error can only be a late message from an actor that
  // has ended.
  self.set_error_handler([](caf::error&) {});
}

}  // namespace lifed::otp
