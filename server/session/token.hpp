#pragma once

#include <array>
#include <string_view>

namespace lifed {

/// The secret that clients must give, if there is one. Only its digest is kept.
class Token {
 public:
  /// An empty one lets everybody in.
  explicit Token(std::string_view secret);

  bool required() const { return required_; }
  /// The time that it takes tells nothing of the secret.
  bool admits(std::string_view offered) const;

 private:
  bool required_;
  std::array<unsigned char, 32> digest_;
};

}  // namespace lifed
