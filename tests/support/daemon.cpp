#include "tests/support/daemon.hpp"

#include <arpa/inet.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <stdexcept>
#include <utility>

namespace lifed::test {

Socket::Socket(uint16_t port) : descriptor_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  const sockaddr_in address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}, {}};
  if (connect(descriptor_, reinterpret_cast<const sockaddr*>(&address), sizeof(address)) != 0) {
    throw std::runtime_error("cannot connect");
  }
}

Socket::~Socket() { close(descriptor_); }

void Socket::send(std::string_view bytes) const {
  if (::send(descriptor_, bytes.data(), bytes.size(), MSG_NOSIGNAL) != std::ssize(bytes)) {
    throw std::runtime_error("cannot send");
  }
}

void Socket::close_sending() const { shutdown(descriptor_, SHUT_WR); }

bool Socket::fill() {
  std::array<char, 16384> buffer;
  const ssize_t count = recv(descriptor_, buffer.data(), buffer.size(), 0);
  if (count > 0) unread_.append(buffer.data(), count);
  return count > 0;
}

std::string Socket::bytes(size_t count) {
  while (unread_.size() < count) {
    if (!fill()) throw std::runtime_error("the connection ended after: " + unread_);
  }
  std::string taken = unread_.substr(0, count);
  unread_.erase(0, count);
  return taken;
}

std::string Socket::line() {
  while (!unread_.contains('\n')) {
    if (!fill()) throw std::runtime_error("the connection ended after: " + unread_);
  }
  std::string text = bytes(unread_.find('\n') + 1);
  text.pop_back();
  return text;
}

std::string Socket::rest() {
  while (fill()) {
  }
  return std::exchange(unread_, {});
}

std::string Socket::reply() {
  std::string text = line();
  if (!text.starts_with("OK") || !text.contains(" lines=")) return text;
  for (int left = std::stoi(field(text, "lines")); left > 0; --left) text += '\n' + line();
  return text;
}

std::string Socket::ask(const std::string& request) {
  send(request + '\n');
  return reply();
}

std::string field(const std::string& line, const std::string& key) {
  const size_t found = (' ' + line).find(' ' + key + '=');
  if (found == std::string::npos) throw std::runtime_error("no " + key + " in: " + line);
  const size_t value = found + key.size() + 1;
  return line.substr(value, line.find_first_of(" \n", value) - value);
}

}  // namespace lifed::test
