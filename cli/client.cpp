#include "cli/client.hpp"

#include <fmt/format.h>

#include <boost/asio/connect.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/write.hpp>

namespace lifed::cli {

namespace asio = boost::asio;
using asio::ip::tcp;

struct Client::Socket {
  asio::io_context io;
  tcp::socket stream{io};
  std::array<char, size_t{64} * 1024> buffer{};
  std::string_view unread;

  void append_line(std::string& out) {
    for (size_t end = std::string_view::npos; end == std::string_view::npos;) {
      boost::system::error_code error;
      if (unread.empty()) unread = {buffer.data(), stream.read_some(asio::buffer(buffer), error)};
      if (error) throw std::runtime_error("the daemon closed the connection");
      end = unread.find('\n');
      const std::string_view part = unread.substr(0, end == std::string_view::npos ? end : end + 1);
      out += part;
      unread.remove_prefix(part.size());
    }
  }
};

std::string Client::Answer::field(std::string_view key) const {
  const std::string fields = ' ' + head + ' ';
  const size_t found = fields.find(fmt::format(" {}=", key));
  if (found == std::string::npos) return {};
  const size_t value = found + key.size() + 2;
  return fields.substr(value, fields.find(' ', value) - value);
}

Client::Client(const std::string& host, uint16_t port, bool json)
    : socket_(std::make_unique<Socket>()), json_(json) {
  try {
    asio::connect(socket_->stream, tcp::resolver(socket_->io).resolve(host, std::to_string(port)));
    socket_->stream.set_option(tcp::no_delay(true));
  } catch (const boost::system::system_error& failure) {
    throw std::runtime_error(fmt::format("cannot reach {}:{}: {}. Is lifed serve running?", host,
                                         port, failure.code().message()));
  }
  require({"replies", json ? "json" : "plain"});
}

Client::~Client() = default;

Client::Answer Client::ask(const Words& words) {
  // If the daemon has closed, what it said last tells why.
  boost::system::error_code closed;
  asio::write(socket_->stream, asio::buffer(encode_request(words)), closed);
  const std::string line = read_line();
  if (!line.starts_with("OK")) return {false, line, {}};
  Answer answer{true, line.substr(std::min<size_t>(3, line.size())), {}};
  const std::string count = json_ ? "" : answer.field("lines");
  if (count.empty()) return answer;
  const size_t last_blank = answer.head.rfind(' ');
  answer.head.resize(last_blank == std::string::npos ? 0 : last_blank);
  answer.lines.emplace();
  for (size_t left = std::stoull(count); left > 0; --left) socket_->append_line(*answer.lines);
  return answer;
}

Client::Answer Client::require(const Words& words) {
  Answer answer = ask(words);
  if (!answer.ok) throw std::runtime_error(answer.head);
  return answer;
}

std::string Client::read_line() {
  std::string line;
  socket_->append_line(line);
  line.pop_back();
  return line;
}

}  // namespace lifed::cli
