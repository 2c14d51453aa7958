// Stock Redis clients, at their default settings.

#include <gmock/gmock.h>

#include "tests/support/daemon.hpp"
#include "tests/support/shell.hpp"

namespace lifed::test {
namespace {

using testing::HasSubstr;

class Client : public testing::Test {
 protected:
  std::string output_of(const std::string& script) const {
    const auto result = sandbox_.run("port=" + std::to_string(daemon_.port()) + '\n' + script);
    EXPECT_EQ(result.status, 0);
    EXPECT_EQ(result.err, "");
    return result.out;
  }

  Daemon daemon_;
  Sandbox sandbox_;
};

TEST_F(Client, ThePythonExampleInTheManualRuns) {
  EXPECT_EQ(output_of("sed -n '/^```python/,/^```$/p' " LIFED_SOURCE_DIR "/docs/clients.md |"
                      "sed \"1d; \\$d; s/2323/$port/\" | /usr/bin/python3"),
            "{'generation': 1103, 'population': 116}\n116 cells, the first at 239 -258\n");
}

TEST_F(Client, RedisPySubscribes) {
  EXPECT_EQ(output_of(R"(/usr/bin/python3 - <<END
import redis
life = redis.Redis(port=$port, decode_responses=True)
channel = life.pubsub()
channel.subscribe("ticks:main")
messages = channel.listen()
next(messages)
life.execute_command("tick", 7)
print(next(messages)["data"])
END)"),
            "channel=ticks:main generation=7 population=0\n");
}

TEST_F(Client, RedisPysPoolStaysInTheUniverseThatItsNameGives) {
  EXPECT_EQ(output_of(R"(/usr/bin/python3 - <<END
import redis
from concurrent.futures import ThreadPoolExecutor
life = redis.Redis(port=$port, client_name="universe=scratch")
life.execute_command("create", "scratch")
life.connection_pool.disconnect()
with ThreadPoolExecutor(4) as threads:
    list(threads.map(lambda x: life.execute_command("sow", x, 0), range(400)))
print(len(life.execute_command("cells")), len(life.execute_command("cells", "universe=main")))
END)"),
            "400 0\n");
}

TEST_F(Client, NodeRedisAndIoredisPipelineAndSubscribe) {
  EXPECT_EQ(output_of("node " LIFED_SOURCE_DIR "/tests/clients/node_clients.js $port"), "ok\n");
}

TEST_F(Client, RedisBenchmarkPipelines) {
  EXPECT_THAT(
      output_of("redis-benchmark -p $port -n 1600 -c 4 -P 16 -r 99 --csv sow __rand_int__ 0"),
      HasSubstr("\"sow __rand_int__ 0\",\""));
  EXPECT_EQ(field(Socket(daemon_).ask("status"), "population"), "99");
}

TEST_F(Client, ABatchWithARefusedCommandDoesNothing) {
  Socket client(daemon_);
  client.send(
      "multi\nsow 0 0\nfrobnicate\nexec\nmulti\nsow 1 "
      "1\ndiscard\nmulti\ncells\nping\nexec\nquit\n");
  EXPECT_EQ(client.rest(),
            "OK\nOK\nERR unknown: there is no command \"frobnicate\"; try help\n"
            "ERR syntax: a queued command was refused, so none has run\n"
            "OK\nOK\nOK\nOK\nOK\nOK\nOK replies=2\nOK lines=0\nOK\nOK\n");
}

}  // namespace
}  // namespace lifed::test
