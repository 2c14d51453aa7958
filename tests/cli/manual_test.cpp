// The manual's examples, and the files that are installed.

#include <gmock/gmock.h>

#include "tests/support/shell.hpp"

namespace lifed::test {
namespace {

using testing::HasSubstr;

/// The lines of a page's code blocks of one kind.
std::vector<std::string> examples(const std::string& page, const std::string& kind) {
  std::istringstream text(read_file(LIFED_SOURCE_DIR "/" + page));
  std::vector<std::string> lines;
  bool inside = false;
  for (std::string line; getline(text, line);) {
    if (line.starts_with("```")) {
      inside = !inside && line == "```" + kind;
    } else if (inside) {
      lines.push_back(line);
    }
  }
  return lines;
}

/// Sends what is meant for port 2323 to a daemon of the test's own.
std::string with_a_daemon() {
  return serving("--data data --port 0") + R"sh(
    lifed() { if [ $1 = cli ]; then command lifed cli --port $port "${@:2}"; else command lifed "$@"; fi; }
    nc() { command nc "${@/2323/$port}"; }
    redis-cli() { command redis-cli "${@/2323/$port}"; }
  )sh";
}

TEST(Manual, TranscriptsAreWhatTheProgramPrints) {
  for (const char* page : {"README.md", "docs/engines.md", "docs/storage.md"}) {
    std::string script = with_a_daemon();
    std::string printed;
    for (const std::string& line : examples(page, "console"))
      line.starts_with("$ ") ? script += line.substr(2) + '\n' : printed += line + '\n';
    EXPECT_NE(printed, "");
    EXPECT_EQ(Sandbox().run(script).out, printed) << page;
  }
  std::string requests;
  std::string replies;
  for (const std::string& line : examples("docs/commands.md", ""))
    line.starts_with("> ") ? requests += line.substr(2) + '\n' : replies += line + '\n';
  EXPECT_EQ(Sandbox().run(with_a_daemon() + "nc -N localhost 2323 <<'.'\n" + requests + ".\n").out,
            replies);
}

TEST(Manual, TheCommandLinesSucceed) {
  std::string script = with_a_daemon() + "set -e; echo '3o!' > pattern.rle\n";
  for (const std::string& line : examples("docs/command-line.md", "sh"))
    script += line.find("subscribe") == std::string::npos ? line + '\n' : "";
  const auto result = Sandbox().run(script + "cat result.rle");
  EXPECT_THAT(result.out, HasSubstr("Gen=1048576")) << result.err;
}

TEST(Installation, RunsAndCompletesAndItsSampleConfigIsValid) {
  const auto result = Sandbox().run("cmake --install " LIFED_BUILD_DIR
                                    R"sh( --prefix root >/dev/null; PATH=$PWD/root/bin:$PATH
    . root/share/bash-completion/completions/lifed
    offer() { COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _lifed lifed; echo "${COMPREPLY[@]}"; }
    offer lifed w; offer lifed serve --tls-c; offer lifed run --engine h
    ls root/share/man/man1 root/lib/systemd/system | grep lifed
    sed -nE '/credentials/d; s/^# ([a-z-]+ = )/\1/p' root/share/doc/lifed/lifed.conf > conf
  )sh" + serving("--config conf --ephemeral --port 0 --http-port 0") +
                                    R"sh(
    lifed cli --port $port info | grep ^threads
    curl -s $(sed -n 's/.*the viewer is at //p' log) | grep -o '<title>.*<'
  )sh");
  EXPECT_EQ(
      result.out,
      "worker\n--tls-ca --tls-cert\nhashlife\nlifed.service\nlifed.1\nthreads:4\n<title>lifed<\n")
      << result.err;
}

}  // namespace
}  // namespace lifed::test
