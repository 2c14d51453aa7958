#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace lifed {

/// Why a command was refused. Clients see these names, so they are part of the interface.
enum class Code {
  syntax,
  unknown,
  range,
  limit,
  pattern,
  rule,
  busy,
  paused,
  restarted,
  storage,
  auth
};

std::string_view to_string(Code code);

/// An error that is the caller's to fix or retry. Whatever throws one has changed nothing.
class Refusal : public std::runtime_error {
 public:
  Refusal(Code code, const std::string& message) : std::runtime_error(message), code_(code) {}

  Code code() const { return code_; }

 private:
  Code code_;
};

/// Formats a refusal as clients see it: `ERR code: message`.
std::string to_string(const Refusal& refusal);

/// The refusal that is sent to a client in place of `std::bad_alloc`.
inline Refusal out_of_memory() { return {Code::limit, "the machine is out of memory"}; }

inline Refusal shutting_down() { return {Code::restarted, "the daemon is shutting down"}; }

/// Runs `work`, and returns the refusal that it throws, if any. Running out of memory counts as a
/// refusal.
template <class Work>
std::optional<Refusal> refusal_of(Work&& work) {
  try {
    work();
    return std::nullopt;
  } catch (const Refusal& refusal) {
    return refusal;
  } catch (const std::bad_alloc&) {
    return out_of_memory();
  }
}

/// Prepares a user's text for an error message: quoted, on one line, and cut short if it is long.
std::string excerpt(std::string_view text);

}  // namespace lifed
