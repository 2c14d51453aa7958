#include "formats/gzip.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <memory>

#include "life/base/limits.hpp"
#include "life/base/refusal.hpp"

namespace lifed {

std::string gunzip(std::string_view data, const Budget& budget) {
  constexpr int kGzipHeader = 16;
  z_stream stream{};
  if (inflateInit2(&stream, kGzipHeader + MAX_WBITS) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, decltype(&inflateEnd)> guard(&stream, inflateEnd);

  std::string text;
  std::array<char, 1 << 16> chunk;
  for (;;) {
    const auto offered = static_cast<uInt>(std::min(data.size(), limits::kMebibyte));
    stream.next_in = reinterpret_cast<const Bytef*>(data.data());
    stream.avail_in = offered;
    stream.next_out = reinterpret_cast<Bytef*>(chunk.data());
    stream.avail_out = chunk.size();
    const int status = inflate(&stream, Z_NO_FLUSH);
    data.remove_prefix(offered - stream.avail_in);
    text.append(chunk.data(), chunk.size() - stream.avail_out);

    // A string that grows is copied, so for a moment it is there twice.
    budget.check_text(2 * text.size());
    if (text.size() > limits::kUnpackedPatternBytes) {
      throw Refusal(Code::limit, fmt::format("the gzip data unpacks to more than {} MiB",
                                             limits::kUnpackedPatternBytes / limits::kMebibyte));
    }
    if (status == Z_STREAM_END) {
      if (!is_gzip(data)) return text;
      inflateReset(&stream);
    } else if (status != Z_OK) {
      throw Refusal(Code::pattern, status == Z_BUF_ERROR ? "the gzip data is cut short"
                                                         : "the gzip data is damaged");
    }
  }
}

std::string gzip(std::string_view data) {
  constexpr int kGzipWindow = 16 + MAX_WBITS;
  z_stream stream{};
  if (deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, kGzipWindow, 8,
                   Z_DEFAULT_STRATEGY) != Z_OK) {
    throw std::bad_alloc();
  }
  const std::unique_ptr<z_stream, int (*)(z_stream*)> guard(&stream, deflateEnd);
  std::string packed(deflateBound(&stream, data.size()), '\0');
  stream.next_in = reinterpret_cast<const Bytef*>(data.data());
  stream.avail_in = static_cast<uInt>(data.size());
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = static_cast<uInt>(packed.size());
  if (deflate(&stream, Z_FINISH) != Z_STREAM_END)
    throw std::runtime_error("cannot gzip the pattern");
  packed.resize(stream.total_out);
  return packed;
}

}  // namespace lifed
