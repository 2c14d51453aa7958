#include "actors/remote/tls.hpp"

#include <fmt/format.h>
#include <openssl/ssl.h>

#include <boost/algorithm/string/predicate.hpp>
#include <boost/asio/ip/address.hpp>

namespace lifed {

bool is_loopback(std::string_view host) {
  boost::system::error_code not_an_address;
  return boost::iequals(host, "localhost") ||
         boost::asio::ip::make_address(host, not_an_address).is_loopback();
}

void load_identity(SSL_CTX* tls, const std::string& certificate, const std::string& key) {
  if (SSL_CTX_use_certificate_chain_file(tls, certificate.c_str()) != 1)
    throw std::runtime_error(fmt::format("{} is not a certificate, in PEM", certificate));
  if (SSL_CTX_use_PrivateKey_file(tls, key.c_str(), SSL_FILETYPE_PEM) != 1 ||
      SSL_CTX_check_private_key(tls) != 1)
    throw std::runtime_error(fmt::format("{} is not the key of {}, in PEM", key, certificate));
}

}  // namespace lifed
