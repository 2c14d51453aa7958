#pragma once

#include <array>
#include <string_view>

namespace lifed {

/// The secret that clients must give, if there is one. Only its digest is kept.
class Token {
 public:
  /// With an empty secret, every client is admitted.
  explicit Token(std::string_view secret);

  bool required() const { return required_; }
  /// Whether `offered` is the secret, or none is required. The time taken reveals nothing about the
  /// secret.
  bool admits(std::string_view offered) const;

 private:
  bool required_;
  std::array<unsigned char, 32> digest_;
};

}  // namespace lifed
