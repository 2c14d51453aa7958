#include "server/net/http.hpp"

#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http.hpp>
#include <boost/beast/websocket.hpp>

#include "actors/remote/tls.hpp"
#include "server/net/web_files.hpp"
#include "server/session/monitoring.hpp"

namespace lifed {

namespace beast = boost::beast;
namespace http = beast::http;

// Beast calls these two functions to end a WebSocket that runs over a `Stream`.

void beast_close_socket(Stream& stream) { stream.close(); }

template <class Handler>
void async_teardown(beast::role_type role, Stream& stream, Handler&& handler) {
  beast::websocket::async_teardown(role, stream.socket(), std::forward<Handler>(handler));
}

namespace {

using HttpRequest = http::request<http::empty_body>;
using HttpResponse = http::response<http::string_body>;

/// Images may come from anywhere, for `?alive=URL`.
constexpr const char* kContentPolicy =
    "default-src 'self'; img-src * data:; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'";

/// The transport over a WebSocket. Each message from the client holds whole requests. Messages to
/// the client carry the same bytes as over TCP.
class WebSocket final : public Transport {
 public:
  explicit WebSocket(const StreamPtr& stream) : Transport(stream), socket_(*stream) {
    socket_.binary(true);
    socket_.auto_fragment(false);
    // No limit here, because the parser limits the size of a request.
    socket_.read_message_max(0);
  }

  asio::awaitable<bool> accept(const HttpRequest& request) {
    const auto [error] = co_await socket_.async_accept(request, kWithError);
    co_return !error;
  }

  asio::awaitable<size_t> read(std::span<char> into) override {
    for (;;) {
      auto [error, size] =
          co_await socket_.async_read_some(asio::buffer(into.data(), into.size() - 1), kWithError);
      if (error) {
        stream().close();
        co_return 0;
      }
      if (size > 0) line_ended_ = into[size - 1] == '\n';
      if (socket_.is_message_done() && !std::exchange(line_ended_, true)) into[size++] = '\n';
      if (size > 0) co_return size;
    }
  }

  asio::awaitable<bool> write(std::string_view bytes) override {
    const auto [error, size] = co_await socket_.async_write(asio::buffer(bytes), kWithError);
    co_return !error;
  }

 private:
  beast::websocket::stream<Stream&, false> socket_;
  bool line_ended_ = true;
};

HttpResponse respond(http::status status, std::string body,
                     std::string_view type = "text/plain; charset=utf-8") {
  HttpResponse response(status, 11, std::move(body));
  response.set(http::field::content_type, type);
  response.set(http::field::cache_control, "no-cache");
  response.set("Content-Security-Policy", kContentPolicy);
  response.set("X-Content-Type-Options", "nosniff");
  response.set("Cross-Origin-Resource-Policy", "same-origin");
  response.set("Referrer-Policy", "no-referrer");
  response.prepare_payload();
  return response;
}

/// Whether a Host header names loopback. Any other name could belong to a site that has pointed its
/// DNS at this machine.
bool names_loopback(std::string_view host) {
  return is_loopback(host.starts_with('[') ? host.substr(1, host.find(']') - 1)
                                           : host.substr(0, host.find(':')));
}

/// Browsers send an Origin header with the site that a request is from. Other programs send none,
/// and are let in.
bool is_same_origin(const HttpRequest& request) {
  if (request.count(http::field::origin) == 0) return true;
  const std::string_view origin = request[http::field::origin];
  const size_t scheme = origin.find("://");
  return scheme != std::string_view::npos &&
         beast::iequals(origin.substr(scheme + 3), request[http::field::host]);
}

HttpResponse metrics(const HttpRequest& request, const Services& services) {
  constexpr std::string_view kBearer = "Bearer ";
  const std::string_view offered = request[http::field::authorization];
  const bool bearer = beast::iequals(offered.substr(0, kBearer.size()), kBearer);
  if (services.token.admits(bearer ? offered.substr(kBearer.size()) : "")) {
    return respond(http::status::ok, metrics_text(services),
                   "text/plain; version=0.0.4; charset=utf-8");
  }
  HttpResponse response = respond(http::status::unauthorized, "send the token as a bearer token\n");
  response.set(http::field::www_authenticate, "Bearer");
  return response;
}

HttpResponse health(const Services& services) {
  const StoreWriter* store_writer = services.runtime.store_writer();
  if (const auto failure = store_writer != nullptr ? store_writer->failure() : std::nullopt)
    return respond(http::status::service_unavailable, failure->what() + std::string("\n"));
  return respond(http::status::ok, "ok\n");
}

/// Returns the response to a request, or nothing if the request may open the WebSocket.
std::optional<HttpResponse> route(const HttpRequest& request, const Services& services) {
  if (!services.token.required() && !names_loopback(request[http::field::host]))
    return respond(http::status::forbidden, "without a token, only localhost is served\n");
  if (!is_same_origin(request))
    return respond(http::status::forbidden, "other sites may not use this daemon\n");
  if (request.method() != http::verb::get && request.method() != http::verb::head) {
    HttpResponse response = respond(http::status::method_not_allowed, "only GET is served\n");
    response.set(http::field::allow, "GET, HEAD");
    return response;
  }
  const std::string_view target = request.target();
  const std::string_view path = target.substr(0, target.find('?'));
  if (path == "/ws" && beast::websocket::is_upgrade(request)) return std::nullopt;
  if (path == "/metrics") return metrics(request, services);
  if (path == "/healthz") return health(services);
  for (const WebFile& file : web_files()) {
    if (file.path == (path == "/" ? "/index.html" : path))
      return respond(http::status::ok, std::string(file.text), file.type);
  }
  return respond(http::status::not_found, "there is no such page\n");
}

}  // namespace

asio::awaitable<std::unique_ptr<Transport>> serve_http(StreamPtr stream, const Services& services) {
  beast::flat_buffer unread;
  for (bool more = true; more; stream->close_soon()) {
    http::request_parser<http::empty_body> parser;
    parser.header_limit(limits::kHttpHeaderBytes);
    const auto [error, size] = co_await http::async_read(*stream, unread, parser, kWithError);
    if (error == http::error::end_of_stream || !stream->socket().is_open()) break;
    std::optional<HttpResponse> response;
    if (error) {
      response = respond(http::status::bad_request, error.message() + '\n');
    } else {
      response = route(parser.get(), services);
    }
    if (!response) {
      auto socket = std::make_unique<WebSocket>(stream);
      if (co_await socket->accept(parser.get())) co_return socket;
      break;
    }
    response->keep_alive(!error && parser.get().keep_alive());
    if (parser.get().method() == http::verb::head) response->body().clear();
    const auto [unheard, sent] = co_await http::async_write(*stream, *response, kWithError);
    more = !unheard && response->keep_alive();
  }
  co_return nullptr;
}

}  // namespace lifed
