#include "store/page_reader.hpp"

#include <array>
#include <bit>
#include <fstream>
#include <stdexcept>

namespace lifed::store {
namespace {

// Where the file's header keeps each field.
constexpr size_t kPageSizeOffset = 16;
constexpr size_t kFreeListOffset = 32;
constexpr size_t kAutoVacuumOffset = 52;
constexpr size_t kEncodingOffset = 56;
constexpr size_t kVersionOffset = 60;
constexpr size_t kApplicationOffset = 68;
constexpr size_t kZerosOffset = 72;
constexpr size_t kHeaderBytes = 100;

constexpr std::string_view kMagic{"SQLite format 3\0", 16};
/// The page size of every store that lifed has made, for when the header is lost.
constexpr size_t kDefaultPageBytes = 4096;

// The first byte of a page says what it holds.
constexpr char kIndexInterior = 2;
constexpr char kIndexLeaf = 10;
constexpr char kTableLeaf = 13;

/// Reads big-endian fields one after another. Throws `std::out_of_range` at the end of its bytes.
class Cursor {
 public:
  explicit Cursor(std::string_view bytes, size_t offset = 0) : bytes_(bytes), offset_(offset) {}

  size_t offset() const { return offset_; }

  std::string_view bytes(size_t count) {
    const std::string_view taken = bytes_.substr(offset_, count);
    if (taken.size() != count) throw std::out_of_range("a field runs past the end");
    offset_ += count;
    return taken;
  }

  uint64_t number(size_t width) {
    uint64_t value = 0;
    for (const unsigned char byte : bytes(width)) value = value << 8 | byte;
    return value;
  }

  uint64_t varint() {
    uint64_t value = 0;
    for (int i = 0; i < 8; ++i) {
      const uint64_t byte = number(1);
      value = value << 7 | (byte & 0x7f);
      if (byte < 0x80) return value;
    }
    return value << 8 | number(1);
  }

 private:
  std::string_view bytes_;
  size_t offset_;
};

/// Bytes that cannot be read, as on a bad sector or past the end, come back as zeros.
std::string read_at(std::ifstream& file, size_t offset, size_t count) {
  std::string bytes(count, '\0');
  file.clear();
  file.seekg(static_cast<std::streamoff>(offset));
  file.read(bytes.data(), std::ssize(bytes));
  return bytes;
}

/// Whether `header` is an SQLite header. It checks the fields on either side of the marks too, so
/// that noise is not taken for a mark.
bool is_valid_header(std::string_view header) {
  constexpr uint64_t kLastEncoding = 3;
  return header.starts_with(kMagic) && Cursor(header, kEncodingOffset).number(4) <= kLastEncoding &&
         Cursor(header, kZerosOffset).number(8) == 0;
}

/// A record is the length of its header, a type code for each column, and then the values.
RawRow parse_record(std::optional<int64_t> rowid, std::string_view record) {
  constexpr std::array<size_t, 7> kIntegerWidths{0, 1, 2, 3, 4, 6, 8};
  RawRow row{rowid, {}, {}};
  Cursor codes(record);
  const size_t header_end = codes.varint();
  Cursor values(record, header_end);
  while (codes.offset() < header_end) {
    const uint64_t code = codes.varint();
    RawRow::Value& value = row.values.emplace_back();
    if (code >= 12) {
      row.types += code % 2 == 0 ? 'b' : 't';
      value.bytes = values.bytes((code - 12) / 2);
    } else if (code == 8 || code == 9) {
      row.types += 'i';
      value.integer = code == 9 ? 1 : 0;
    } else {
      // No column of a store holds a negative number or a fraction.
      row.types += code == 0 ? 'n' : 'i';
      value.integer = static_cast<int64_t>(values.number(kIntegerWidths.at(code)));
    }
  }
  return row;
}

class PageReader {
 public:
  explicit PageReader(const std::filesystem::path& path) : file_(path, std::ios::binary) {
    if (!file_) throw std::runtime_error("cannot read " + path.string());
    const std::string header = read_at(file_, 0, kHeaderBytes);
    const bool has_header = is_valid_header(header);
    const size_t stated = Cursor(header, kPageSizeOffset).number(2);
    if (has_header && stated >= 512 && std::has_single_bit(stated)) page_bytes_ = stated;
    pages_ = (std::filesystem::file_size(path) + page_bytes_ - 1) / page_bytes_;
    // A free page still holds the rows that were deleted from it, and must be skipped. The file
    // records free pages both in a list and in pointer maps. Either may be damaged, so both are
    // read.
    is_free_.resize(pages_ + 1);
    if (has_header) read_free_list(Cursor(header, kFreeListOffset).number(4));
    if (!has_header || Cursor(header, kAutoVacuumOffset).number(4) != 0) read_pointer_maps();
  }

  void for_each_row(const std::function<void(const RawRow&)>& visit) {
    // Pages count from 1, and the first has only the definitions of the tables.
    for (size_t number = 2; number <= pages_; ++number) {
      if (is_free_[number]) continue;
      const std::string page = read_page(number);
      const char kind = page.front();
      if (kind != kTableLeaf && kind != kIndexLeaf && kind != kIndexInterior) continue;
      Cursor offsets(page, kind == kIndexInterior ? 12 : 8);
      const size_t cells = std::min(Cursor(page, 3).number(2), (page_bytes_ - 12) / 2);
      for (size_t i = 0; i < cells; ++i) {
        if (const auto row = read_cell(kind, Cursor(page, offsets.number(2)))) visit(*row);
      }
    }
  }

 private:
  std::string read_page(size_t number) {
    return read_at(file_, (number - 1) * page_bytes_, page_bytes_);
  }

  bool has_page(size_t number) const { return number >= 2 && number <= pages_; }

  /// Marks the pages on the free list. Each page of the list holds the number of the next, a count,
  /// and that many numbers of free pages.
  void read_free_list(size_t number) {
    while (has_page(number) && !is_free_[number]) {
      is_free_[number] = true;
      const std::string page = read_page(number);
      Cursor fields(page);
      number = fields.number(4);
      const size_t count = fields.number(4);
      if (count > page_bytes_ / 4 - 2) return;
      for (size_t i = 0; i < count; ++i) {
        if (const size_t free = fields.number(4); has_page(free)) is_free_[free] = true;
      }
    }
  }

  /// Marks the pages that the pointer maps call free. A map has five bytes for each of the pages
  /// that follow it, up to the next map.
  void read_pointer_maps() {
    constexpr std::string_view kFreeEntry{"\2\0\0\0\0", 5};
    const size_t entries = page_bytes_ / kFreeEntry.size();
    // SQLite leaves the page at this offset unused, and moves a map that would fall on it.
    const size_t lock_page = (size_t{1} << 30) / page_bytes_ + 1;
    for (size_t first = 2; first <= pages_; first += entries + 1) {
      const size_t map = first == lock_page ? first + 1 : first;
      const std::string page = read_page(map);
      Cursor fields(page);
      for (size_t number = map + 1; number <= std::min(first + entries, pages_); ++number) {
        if (fields.bytes(kFreeEntry.size()) == kFreeEntry) is_free_[number] = true;
      }
    }
  }

  /// How much of a record of that size is in its cell. The rest is in a chain of overflow pages.
  size_t bytes_in_cell(char kind, size_t size) const {
    const size_t most = kind == kTableLeaf ? page_bytes_ - 35 : (page_bytes_ - 12) * 64 / 255 - 23;
    if (size <= most) return size;
    const size_t least = (page_bytes_ - 12) * 32 / 255 - 23;
    const size_t filling_the_last_page = least + (size - least) % (page_bytes_ - 4);
    return filling_the_last_page <= most ? filling_the_last_page : least;
  }

  std::optional<RawRow> read_cell(char kind, Cursor cell) {
    try {
      if (kind == kIndexInterior) cell.bytes(4);
      const size_t size = cell.varint();
      if (size > pages_ * page_bytes_) return std::nullopt;
      std::optional<int64_t> rowid;
      if (kind == kTableLeaf) rowid = static_cast<int64_t>(cell.varint());
      std::string record(cell.bytes(bytes_in_cell(kind, size)));
      for (size_t next = record.size() < size ? cell.number(4) : 0; record.size() < size;) {
        if (!has_page(next)) return std::nullopt;
        const std::string page = read_page(next);
        next = Cursor(page).number(4);
        record.append(page, 4, size - record.size());
      }
      return parse_record(rowid, record);
    } catch (const std::out_of_range&) {
      return std::nullopt;
    }
  }

  std::ifstream file_;
  size_t page_bytes_ = kDefaultPageBytes;
  size_t pages_ = 0;
  std::vector<bool> is_free_;
};

}  // namespace

std::optional<FileMarks> read_marks(const std::filesystem::path& file) {
  std::ifstream stream(file, std::ios::binary);
  const std::string header = read_at(stream, 0, kHeaderBytes);
  if (!is_valid_header(header)) return std::nullopt;
  const auto field = [&](size_t offset) {
    return static_cast<int64_t>(Cursor(header, offset).number(4));
  };
  return FileMarks{field(kApplicationOffset), field(kVersionOffset)};
}

void for_each_raw_row(const std::filesystem::path& file,
                      const std::function<void(const RawRow&)>& visit) {
  PageReader(file).for_each_row(visit);
}

}  // namespace lifed::store
