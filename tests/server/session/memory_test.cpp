// Requests, replies and analyses count against `--memory`.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "formats/gzip.hpp"
#include "server/protocol/parser.hpp"
#include "tests/support/daemon.hpp"

namespace lifed::test {
namespace {

class SmallMemory : public testing::Test {
 protected:
  void TearDown() override {
    // Whatever was refused has given its memory back.
    while (!Socket(daemon_).ask("info").contains("\njobs:0\n")) {
    }
    EXPECT_THAT(Socket(daemon_).ask("info"), testing::ContainsRegex("working_memory:[0-9]{1,5}\n"));
  }

  Daemon daemon_{{.threads = 2, .memory = size_t{16} << 20}};
  Socket client_{daemon_};
};

TEST_F(SmallMemory, AFileThatUnpacksToTooMuchIsRefused) {
  const std::string member = gzip(std::string(size_t{1} << 20, '#'));
  std::string file;
  for (int i = 0; i < 100; ++i) file += member;
  client_.send(encode_request({"load", file}));
  EXPECT_THAT(client_.line(), testing::ContainsRegex("^-ERR limit: .* --memory has left"));
}

TEST_F(SmallMemory, TooManyCommentsAreRefused) {
  std::string file;
  for (size_t i = 0; i <= limits::kNoteLines; ++i) file += "#C\n";
  client_.send(encode_request({"load", file + "3o!\n"}));
  EXPECT_THAT(client_.line(), testing::ContainsRegex("^-ERR limit: .* lines of comments"));
}

TEST_F(SmallMemory, ARequestThatWouldNotFitIsRefusedBeforeItArrives) {
  client_.send("*2\r\n$4\r\nload\r\n$100000000\r\n");
  EXPECT_THAT(client_.line(), testing::ContainsRegex("^-ERR limit: .* --memory has left"));
}

TEST_F(SmallMemory, RepliesThatWouldNotFitAreRefused) {
  client_.ask("soup 0 0 4000 4000 seed=1");
  for (const char* request : {"export format=life106", "cells", "tick diff=true"})
    EXPECT_THAT(client_.ask(request), testing::StartsWith("ERR limit")) << request;
  EXPECT_THAT(client_.ask("cells 0 0 2 2"), testing::StartsWith("OK"));
}

}  // namespace
}  // namespace lifed::test
