#include "server/server.hpp"

#include <spdlog/spdlog.h>

#include <boost/asio/as_tuple.hpp>
#include <boost/asio/co_spawn.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/thread_pool.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <future>

#include "server/connection.hpp"

namespace lifed {
namespace {

using asio::ip::tcp;
using namespace std::chrono_literals;

/// For each kind of read that would hold the sockets up.
constexpr size_t kBackgroundThreads = 4;
/// How long clients have to take their last replies.
constexpr auto kFarewell = 500ms;

std::string to_string(const tcp::endpoint& endpoint) {
  return (std::ostringstream() << endpoint).str();
}

tcp::acceptor listen(asio::io_context& io, const Server::Options& options) {
  boost::system::error_code error;
  const auto address =
      asio::ip::make_address(options.bind == "localhost" ? "127.0.0.1" : options.bind, error);
  if (error || !address.is_loopback()) {
    throw std::runtime_error(
        fmt::format("--bind takes a loopback address, since clients are not authenticated; not {}",
                    excerpt(options.bind)));
  }
  const tcp::endpoint endpoint(address, options.port);
  try {
    return {io, endpoint};
  } catch (const boost::system::system_error& failure) {
    throw std::runtime_error(
        fmt::format("cannot listen on {}: {}", to_string(endpoint), failure.code().message()));
  }
}

}  // namespace

class Server::State {
 public:
  explicit State(const Options& options)
      : most_clients_(options.most_clients),
        tree_({options.threads, options.memory,
               [this](const otp::Report& report) { channels_.on_report(report); },
               [this](const auto& name, const auto& commit) { channels_.on_commit(name, commit); },
               options.gpu}),
        services_{tree_, channels_, [this](auto work) { asio::post(io_, std::move(work)); },
                  [this](Effort effort, auto work) {
                    asio::post(effort == Effort::brief ? brief_ : lengthy_, std::move(work));
                  }},
        acceptor_(listen(io_, options)) {
    if (options.stop_on_signals) {
      signals_.add(SIGINT);
      signals_.add(SIGTERM);
    }
    const auto started = std::make_shared<std::promise<void>>();
    tree_.create(kMainUniverse, Board(), tree_.make_engine("auto"),
                 otp::make_receipt([started] { started->set_value(); }));
    started->get_future().wait();
  }

  std::string address() const { return to_string(acceptor_.local_endpoint()); }
  uint16_t port() const { return acceptor_.local_endpoint().port(); }

  void run() {
    signals_.async_wait([this](const boost::system::error_code& error, int /*signal*/) {
      if (!error) stop();
    });
    asio::co_spawn(io_, accept(), [](const std::exception_ptr& thrown) {
      if (thrown) std::rethrow_exception(thrown);
    });
    io_.run();
    shut_down();
  }

  void stop() { io_.stop(); }

 private:
  asio::awaitable<void> accept() {
    asio::steady_timer rest(io_);
    while (acceptor_.is_open()) {
      auto [error, socket] = co_await acceptor_.async_accept(asio::as_tuple(asio::use_awaitable));
      if (!acceptor_.is_open()) break;
      if (!error) {
        admit(std::move(socket));
        continue;
      }
      spdlog::warn("cannot accept a connection: {}", error.message());
      rest.expires_after(100ms);
      co_await rest.async_wait(asio::use_awaitable);
    }
  }

  void admit(tcp::socket socket) {
    if (services_.clients >= most_clients_) {
      // Its framing is not known yet. People can read RESP's error, and Redis clients no other.
      const Refusal full(Code::limit, fmt::format("there are already {} clients", most_clients_));
      boost::system::error_code already_gone;
      socket.send(asio::buffer(encode(full, Style::resp2)), 0, already_gone);
      return;
    }
    if (connections_.size() > 2 * services_.clients) {
      std::erase_if(connections_, [](const auto& connection) { return connection.expired(); });
    }
    const auto connection = std::make_shared<Connection>(std::move(socket), services_);
    connections_.push_back(connection);
    connection->start();
  }

  void shut_down() {
    spdlog::info("shutting down");
    acceptor_.close();
    signals_.cancel();
    signals_.clear();
    for (const auto& weak : connections_) {
      if (const auto connection = weak.lock()) connection->finish();
    }
    services_.stopping = true;
    tree_.stop();
    brief_.join();
    lengthy_.join();
    io_.restart();
    io_.run_for(kFarewell);
  }

  size_t most_clients_;
  Channels channels_;
  Tree tree_;
  Services services_;
  asio::io_context io_{1};
  asio::thread_pool brief_{kBackgroundThreads};
  asio::thread_pool lengthy_{kBackgroundThreads};
  tcp::acceptor acceptor_;
  asio::signal_set signals_{io_};
  std::vector<std::weak_ptr<Connection>> connections_;
};

Server::Server(const Options& options) : state_(std::make_unique<State>(options)) {}
Server::~Server() = default;
std::string Server::address() const { return state_->address(); }
uint16_t Server::port() const { return state_->port(); }
void Server::run() { state_->run(); }
void Server::stop() { state_->stop(); }

}  // namespace lifed
