#include "server/session/token.hpp"

#include <openssl/crypto.h>
#include <openssl/sha.h>

namespace lifed {
namespace {

std::array<unsigned char, SHA256_DIGEST_LENGTH> digest_of(std::string_view text) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(text.data()), text.size(), digest.data());
  return digest;
}

}  // namespace

Token::Token(std::string_view secret) : required_(!secret.empty()), digest_(digest_of(secret)) {}

bool Token::admits(std::string_view offered) const {
  return !required_ ||
         CRYPTO_memcmp(digest_of(offered).data(), digest_.data(), digest_.size()) == 0;
}

}  // namespace lifed
