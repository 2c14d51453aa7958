#pragma once

#include <string>
#include <string_view>

#include "life/base/count.hpp"
#include "life/base/geometry.hpp"

// Encodes and decodes the values that stored records are made of. docs/storage.md has their layout.

namespace lifed::store {

/// Throws the `storage` refusal for a record that is not as it was written.
[[noreturn]] void refuse_damaged(std::string_view what);

/// Whether a packed record passes its checksum.
bool is_intact(std::string_view packed);

/// Builds a record from values. A number is a zigzag LEB128 varint, text is its length and then its
/// bytes, and a `Count` is decimal text.
class Writer {
 public:
  Writer& number(Wide value);
  Writer& text(std::string_view text) { return number(text.size()).raw(text); }
  Writer& count(const Count& count) { return text(count.str()); }
  Writer& raw(std::string_view bytes) {
    bytes_ += bytes;
    return *this;
  }

  size_t size() const { return bytes_.size(); }
  const std::string& bytes() const& { return bytes_; }
  std::string bytes() && { return std::move(bytes_); }
  /// Compresses the record into one zstd frame, with a checksum.
  std::string pack() const;

 private:
  std::string bytes_;
};

/// Reads back the values of a `Writer`, in order. Every function throws a `storage` refusal if the
/// record is damaged.
class Reader {
 public:
  /// Decompresses a record from `Writer::pack`, and checks its checksum.
  explicit Reader(std::string_view packed);
  /// Reads bytes that came from `Writer::bytes`, and so are not compressed.
  static Reader of_bytes(std::string bytes) {
    Reader reader;
    reader.bytes_ = std::move(bytes);
    return reader;
  }

  bool done() const { return next_ == bytes_.size(); }
  Wide wide();
  template <class T = int64_t>
  T number() {
    return static_cast<T>(wide());
  }
  std::string text() { return std::string(raw(number<size_t>())); }
  Count count() { return Count(text()); }
  std::string_view raw(size_t size);

 private:
  Reader() = default;

  std::string bytes_;
  size_t next_ = 0;
};

}  // namespace lifed::store
