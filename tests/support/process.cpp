#include "tests/support/process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <utility>

namespace lifed::test {

Process::Process(const std::string& arguments, const std::string& before) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw std::runtime_error("cannot make a pipe");
  // The pipe needs room for all that the process logs, since the test stops reading.
  fcntl(ends[0], F_SETPIPE_SZ, 1 << 20);
  const std::string script = fmt::format("{}; exec '{}' {}", before, LIFED_PROGRAM, arguments);
  id_ = fork();
  if (id_ == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(ends[1], STDERR_FILENO);
    execlp("bash", "bash", "-c", script.c_str(), nullptr);
    _exit(127);
  }
  close(ends[1]);
  log_.reset(fdopen(ends[0], "r"));
}

Process::~Process() {
  signal(SIGKILL);
  wait();
}

std::string Process::await(const std::string& text) {
  std::string all;
  for (std::array<char, 4096> line{}; fgets(line.data(), line.size(), log_.get()) != nullptr;) {
    all += line.data();
    if (const size_t at = all.find(text); at != std::string::npos)
      return all.substr(at + text.size());
  }
  throw std::runtime_error(fmt::format("the log ended without {:?}:\n{}", text, all));
}

uint16_t Process::await_port(const std::string& text) {
  const std::string rest = await(text);
  return std::stoi(rest.substr(rest.rfind(':') + 1));
}

void Process::signal(int number) const {
  if (id_ > 0) kill(id_, number);
}

int Process::wait() {
  int status = 0;
  if (id_ > 0) waitpid(std::exchange(id_, 0), &status, 0);
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

}  // namespace lifed::test
