#include "cli/prompt.hpp"

#include <editline/readline.h>
#include <unistd.h>

#include <clocale>
#include <cstring>
#include <filesystem>
#include <iostream>
#include <memory>
#include <vector>

#include "formats/builtins.hpp"
#include "server/session/daemon_commands.hpp"

namespace lifed::cli {
namespace {

constexpr int kHistoryLines = 1000;

/// The possible completions of the word that begins at `start`, other than file names.
std::vector<std::string_view> words_for(std::string_view line, size_t start) {
  if (start > 0 && (line.starts_with("load ") || line.starts_with("paste ")))
    return builtin_names();
  if (start > 0 && !line.starts_with("help ")) return {};
  std::vector<std::string_view> names{"watch"};
  for (const CommandGroup& group : command_groups()) {
    for (const Command& command : group.commands) names.push_back(command.name);
  }
  return names;
}

char** complete(const char* text, int start, int /*end*/) {
  rl_attempted_completion_over = start > 0 && rl_line_buffer[start - 1] == '@' ? 0 : 1;
  if (rl_attempted_completion_over == 0) return nullptr;
  static std::vector<std::string_view> left;
  left = words_for(rl_line_buffer, start);
  std::erase_if(left, [text](std::string_view word) { return !word.starts_with(text); });
  return rl_completion_matches(text, [](const char* /*text*/, int index) {
    return index < std::ssize(left) ? strndup(left[index].data(), left[index].size()) : nullptr;
  });
}

class EditlinePrompt final : public Prompt {
 public:
  EditlinePrompt();

  bool interactive() const override { return interactive_; }
  std::optional<std::string> read(bool continues) const override;

 private:
  bool interactive_;
  std::string history_file_;
};

EditlinePrompt::EditlinePrompt() : interactive_(isatty(STDIN_FILENO) != 0) {
  if (!interactive_) return;
  std::setlocale(LC_CTYPE, "");
  rl_attempted_completion_function = complete;
  using_history();
  stifle_history(kHistoryLines);
  if (const char* home = std::getenv("HOME"))
    history_file_ = std::filesystem::path(home) / ".lifed_history";
  read_history(history_file_.c_str());
}

std::optional<std::string> EditlinePrompt::read(bool continues) const {
  if (!interactive_) {
    std::string line;
    return std::getline(std::cin, line) ? std::optional(std::move(line)) : std::nullopt;
  }
  const std::unique_ptr<char, void (*)(void*)> line(readline(continues ? "...> " : "lifed> "),
                                                    std::free);
  if (!line) return std::nullopt;
  if (!continues && *line != '\0' && strcasestr(line.get(), "auth") == nullptr) {
    add_history(line.get());
    write_history(history_file_.c_str());
  }
  return line.get();
}

}  // namespace

std::unique_ptr<Prompt> open_prompt() { return std::make_unique<EditlinePrompt>(); }

}  // namespace lifed::cli
