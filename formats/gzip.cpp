#include "formats/gzip.hpp"

#include <fmt/format.h>
#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <array>
#include <memory>

#include "life/limits.hpp"
#include "life/refusal.hpp"

namespace lifed {

std::string gunzip(std::string_view data) {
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

}  // namespace lifed
