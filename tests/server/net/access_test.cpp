#include <fmt/format.h>
#include <gmock/gmock.h>

#include <csignal>

#include "tests/support/daemon.hpp"
#include "tests/support/process.hpp"
#include "tests/support/shell.hpp"

namespace lifed::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

TEST(Token, NothingComesBeforeIt) {
  const Daemon daemon({.token = "open sesame"});
  Socket client(daemon);
  for (const char* request :
       {"status", "sow 0 0", "info", "subscribe supervision", "multi", "hello 3", "auth open"})
    EXPECT_THAT(client.ask(request), StartsWith("ERR auth: ")) << request;
  client.send("auth \"open sesame\"\necho " + std::string(2 * limits::kUnauthenticatedBytes, 'x') +
              "\nstatus\n");
  EXPECT_EQ(client.reply(), "OK");
  EXPECT_THAT(client.reply(), StartsWith("OK lines=1"));
  EXPECT_THAT(client.reply(), HasSubstr("population=0 "));
}

TEST(Token, AStrangerHasFewTriesFewBytesAndLittleTime) {
  const Daemon daemon({.token = "secret"});
  Socket idle(daemon);
  Socket idle_browser(daemon.http_port());
  Socket known(daemon);
  known.ask("auth secret");
  Socket guesser(daemon);
  guesser.send("auth a\nauth b\nauth c\nauth secret\n");
  EXPECT_THAT(guesser.rest(), testing::MatchesRegex("(ERR auth: [^\n]*\n){3}"));
  Socket flooder(daemon);
  flooder.send(std::string(limits::kUnauthenticatedBytes + 1, 'x'));
  EXPECT_THAT(flooder.rest(), StartsWith("ERR limit: "));
  EXPECT_EQ(idle.rest() + idle_browser.rest(), "");
  EXPECT_EQ(known.ask("ping"), "OK");
}

TEST(Token, EveryClientCanGiveItOverTlsAndItIsNeverLogged) {
  const Sandbox sandbox;
  sandbox.write("token", "\xef\xbb\xbfhunter2\r\n");
  sandbox.run(
      "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key -out cert"
      " -subj /CN=lifed -addext subjectAltName=IP:127.0.0.1");
  Process daemon(
      "serve --ephemeral --port 0 --log-level debug --token-file token --tls-cert cert --tls-key "
      "key",
      "cd " + sandbox.path().string());
  const uint16_t http = daemon.await_port("the viewer is at https");
  const auto result = sandbox.run(fmt::format(R"(
    lifed cli --port {0} --tls-ca cert --token-file token load glider | cut -d' ' -f3
    LIFED_TOKEN=hunter2 lifed cli --port {0} --tls-ca cert tick
    redis-cli -p {0} --tls --cacert cert -a hunter2 ping
    redis-cli -p {0} --tls --cacert cert -3 --user default --pass hunter2 ping
    curl -s --cacert cert https://127.0.0.1:{1}/metrics
    curl -s --cacert cert https://127.0.0.1:{1}/metrics --oauth2-bearer hunter2 | grep ^lifed_population
    lifed cli --port {0} --tls-ca cert ping
    lifed cli --port {0} --tls ping
    lifed cli --port {0} --tls-ca cert --host localhost ping
    lifed cli --port {0} ping)",
                                              daemon.await_port(), http));
  EXPECT_EQ(
      result.out,
      "population=5\ngeneration=1 population=5\nPONG\nPONG\nsend the token as a bearer token\n"
      "lifed_population{universe=\"main\"} 5\n");
  EXPECT_THAT(result.err,
              testing::ContainsRegex("ERR auth.*self-signed.*hostname mismatch.*need --tls"));
  daemon.signal(SIGTERM);
  EXPECT_THROW(daemon.await("hunter2"), std::runtime_error);
}

TEST(Http, ServesOnlyThisMachinesOwnPages) {
  const Daemon daemon;
  const auto status_of = [&](const std::string& request) {
    Socket browser(daemon.http_port());
    browser.send(request + "\r\n\r\n");
    return browser.line().substr(9, 3);
  };
  const std::string upgrade =
      "GET /ws HTTP/1.1\r\nHost: localhost:1\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
      "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==";
  for (const auto& [request, status] : std::vector<std::pair<std::string, std::string>>{
           {"GET /?x=1 HTTP/1.1\r\nHost: [::1]:80", "200"},
           {"HEAD /healthz HTTP/1.1\r\nHost: 127.0.0.1", "200"},
           {"GET /metrics HTTP/1.1\r\nHost: rebound.example", "403"},
           {"GET /metrics HTTP/1.1\r\nHost: localhost.example", "403"},
           {"GET /../dev HTTP/1.1\r\nHost: localhost", "404"},
           {"POST / HTTP/1.1\r\nHost: localhost", "405"},
           {"GET / HTTP/1.1\r\nX: " + std::string(limits::kHttpHeaderBytes, 'x'), "400"},
           {upgrade, "101"},
           {upgrade + "\r\nOrigin: http://localhost:1", "101"},
           {upgrade + "\r\nOrigin: http://localhost:2", "403"},
           {upgrade + "\r\nOrigin: null", "403"}}) {
    EXPECT_EQ(status_of(request), status) << request.substr(0, 300);
  }
}

TEST(Monitoring, CountsRestartsAndLogsJson) {
  Process daemon("serve --ephemeral --port 0 --log-format json");
  const uint16_t http = daemon.await_port("the viewer is at");
  Socket client(daemon.await_port());
  client.ask("crash universes/main/registry");
  client.ask("tick 77");
  EXPECT_THAT(client.ask("info"),
              testing::AllOf(HasSubstr("\nrestarts:1\n"), HasSubstr("\ntotal_generations:77\n")));
  EXPECT_THAT(Sandbox().run(fmt::format("curl -s localhost:{}/metrics", http)).out,
              HasSubstr("# TYPE lifed_restarts_total counter\nlifed_restarts_total 1\n"));
  EXPECT_EQ(
      daemon.await(R"(Z","level":"error",)"),
      R"("message":"event=crash path=universes/main/registry restarts=0 reason=\"crash requested\""})"
      "\n");
}

}  // namespace
}  // namespace lifed::test
