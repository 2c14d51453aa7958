#include "store/bytes.hpp"

#include <fmt/format.h>
#include <zstd.h>

#include <memory>

#include "life/base/refusal.hpp"

namespace lifed::store {
namespace {

__extension__ using Bits = unsigned __int128;

constexpr int kLevel = 1;
/// A zstd block of four bytes expands to at most 128 KiB, so a greater ratio means damage.
constexpr size_t kMostExpansion = 32'768;

}  // namespace

void refuse_damaged(std::string_view what) {
  throw Refusal(Code::storage, fmt::format("the store is damaged: {}", what));
}

bool is_intact(std::string_view packed) {
  return !refusal_of([&] { const Reader unpacked(packed); });
}

Writer& Writer::number(Wide value) {
  Bits bits = static_cast<Bits>(value) << 1 ^ static_cast<Bits>(value >> 127);
  for (; bits >= 0x80; bits >>= 7) bytes_ += static_cast<char>(bits | 0x80);
  bytes_ += static_cast<char>(bits);
  return *this;
}

std::string Writer::pack() const {
  thread_local const std::unique_ptr<ZSTD_CCtx, size_t (*)(ZSTD_CCtx*)> context(ZSTD_createCCtx(),
                                                                                ZSTD_freeCCtx);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, kLevel);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
  std::string packed(ZSTD_compressBound(bytes_.size()), '\0');
  const size_t size =
      ZSTD_compress2(context.get(), packed.data(), packed.size(), bytes_.data(), bytes_.size());
  if (ZSTD_isError(size) != 0) throw std::bad_alloc();
  packed.resize(size);
  return packed;
}

Reader::Reader(std::string_view packed) {
  thread_local const std::unique_ptr<ZSTD_DCtx, size_t (*)(ZSTD_DCtx*)> context(ZSTD_createDCtx(),
                                                                                ZSTD_freeDCtx);
  const auto size = ZSTD_getFrameContentSize(packed.data(), packed.size());
  if (size > packed.size() * kMostExpansion) refuse_damaged("a record has no valid size");
  bytes_.resize(size);
  const size_t got =
      ZSTD_decompressDCtx(context.get(), bytes_.data(), size, packed.data(), packed.size());
  if (got != size) refuse_damaged("a record fails its checksum");
}

Wide Reader::wide() {
  Bits bits = 0;
  for (int shift = 0; shift < 128; shift += 7) {
    const auto byte = static_cast<unsigned char>(raw(1).front());
    bits |= Bits{byte & 0x7fU} << shift;
    if (byte < 0x80) return static_cast<Wide>(bits >> 1 ^ -(bits & 1));
  }
  refuse_damaged("a number does not end");
}

std::string_view Reader::raw(size_t size) {
  if (size > bytes_.size() - next_) refuse_damaged("a record is cut short");
  return std::string_view(bytes_).substr(std::exchange(next_, next_ + size), size);
}

}  // namespace lifed::store
