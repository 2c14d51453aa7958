#include "server/protocol/encoding.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/beast/core/detail/base64.hpp>
#include <boost/json/serialize.hpp>
#include <charconv>

namespace lifed {
namespace {

/// Node's clients read a RESP integer as a double, and round it at or a little below 2^53.
constexpr int64_t kLargestRespInteger = 9'000'000'000'000'000;

bool fits_64_bits(const Count& number) { return number >= kMinAddress && number <= kMaxAddress; }

void put_digits(std::string& out, int64_t number) {
  const fmt::format_int digits(number);
  out.append(digits.data(), digits.size());
}

void put_digits(std::string& out, const Count& number) {
  if (fits_64_bits(number)) {
    put_digits(out, number.convert_to<int64_t>());
  } else {
    out += number.str();
  }
}

std::string base64(const Bytes& bytes) {
  const std::span bits(bytes.words);
  std::string text((bits.size_bytes() + 2) / 3 * 4, '\0');
  // OpenSSL has this too, but `lifed run` would then have to load OpenSSL.
  boost::beast::detail::base64::encode(text.data(), bits.data(), bits.size_bytes());
  return text;
}

std::string corners(const Bounds& box) {
  if (box.empty()) return "none";
  return fmt::format("{},{},{},{}", box.left.str(), box.top.str(), box.right.str(),
                     box.bottom.str());
}

int64_t count_lines(std::string_view text) { return std::ranges::count(text, '\n'); }

template <class Visit>
void for_each_item(const List& list, Visit visit) {
  for (std::string_view rest = list.text; !rest.empty();) {
    const size_t end = rest.find('\n');
    visit(rest.substr(0, end));
    rest.remove_prefix(end + 1);
  }
}

/// Writes the values of `key=value` fields.
struct TextWriter {
  std::string& out;

  void operator()(const Count& number) const { put_digits(out, number); }
  void operator()(const Bounds& box) const { out += corners(box); }
  void operator()(const List& list) const { put_digits(out, count_lines(list.text)); }
  void operator()(const std::string& text) const {
    const auto needs_quotes = [](unsigned char c) { return c <= ' ' || c == '"' || c == '\\'; };
    out += std::ranges::any_of(text, needs_quotes) ? fmt::format("{:?}", text) : text;
  }
  void operator()(const Bytes& bytes) const { out += base64(bytes); }
  void operator()(const Record& record) const { (*this)(to_text(record)); }

  void fields(const Record& record) const {
    for (const Field& field : record) {
      if (!out.empty()) out += ' ';
      out += std::holds_alternative<List>(field.value) ? "lines" : field.key;
      out += '=';
      std::visit(*this, field.value);
    }
  }
};

/// Writes values as JSON. Boost.JSON has no integers past 64 bits, so it is used only for strings.
struct JsonWriter {
  std::string& out;

  void string(std::string_view text) const { out += json_string(text); }
  void close(char bracket) const {
    if (out.back() == ',') out.pop_back();
    out += bracket;
  }

  void operator()(const Count& number) const { put_digits(out, number); }
  void operator()(const Bounds& box) const {
    out += box.empty() ? "null" : '[' + corners(box) + ']';
  }
  void operator()(const std::string& text) const { string(text); }
  void operator()(const Body& body) const { string(body.text); }
  void operator()(const Bytes& bytes) const { out.append("\"").append(base64(bytes)) += '"'; }
  void operator()(const List& list) const {
    out += '[';
    for_each_item(list, [this](std::string_view item) {
      string(item);
      out += ',';
    });
    close(']');
  }
  void operator()(const Record& record) const {
    out += '{';
    for (const Field& field : record) {
      string(field.key);
      out += ':';
      std::visit(*this, field.value);
      out += ',';
    }
    close('}');
  }
};

struct RespWriter {
  std::string& out;
  bool resp3;

  void header(char type, int64_t number) const {
    std::array<char, 24> line{type};
    char* end = std::to_chars(&line[1], &line[22], number).ptr;
    out.append(line.data(), std::copy_n("\r\n", 2, end));
  }
  void bulk(std::string_view text) const {
    header('$', std::ssize(text));
    out.append(text).append("\r\n");
  }
  void push(std::string_view kind) const {
    header(resp3 ? '>' : '*', 3);
    bulk(kind);
  }

  void operator()(const Count& number) const {
    if (number >= -kLargestRespInteger && number <= kLargestRespInteger) {
      header(':', number.convert_to<int64_t>());
    } else {
      bulk(number.str());
    }
  }
  void operator()(const std::string& text) const { bulk(text); }
  void operator()(const Bounds& box) const { bulk(corners(box)); }
  void operator()(const Body& body) const { bulk(body.text); }
  void operator()(const Bytes& bytes) const { bulk(base64(bytes)); }
  void operator()(const Word& word) const { out.append("+").append(word.text).append("\r\n"); }
  void operator()(const List& list) const {
    header('*', count_lines(list.text));
    for_each_item(list, [this](std::string_view item) { bulk(item); });
  }
  void operator()(const Record& record) const {
    header(resp3 ? '%' : '*', std::ssize(record) * (resp3 ? 1 : 2));
    for (const Field& field : record) {
      bulk(field.key);
      std::visit(*this, field.value);
    }
  }
  void operator()(const Subscribed& answer) const {
    for (const auto& [name, count] : answer.channels) {
      push(answer.command);
      if (name) {
        bulk(*name);
      } else {
        out += resp3 ? "_\r\n" : "$-1\r\n";
      }
      header(':', static_cast<int64_t>(count));
    }
  }
  void operator()(Executed executed) const { header('*', static_cast<int64_t>(executed.replies)); }
  void operator()(const Refusal& refusal) const {
    out += fmt::format("-{}\r\n", to_string(refusal));
  }
};

/// Writes a whole reply that starts with `OK` or `ERR`.
struct LineWriter {
  bool json;

  std::string as_json(const auto& value) const {
    std::string out = "OK ";
    JsonWriter{out}(value);
    out += '\n';
    return out;
  }
  static std::string as_lines(std::string text) {
    text.insert(0, fmt::format("OK lines={}\n", count_lines(text)));
    return text;
  }

  std::string operator()(const Record& record) const {
    if (json) return as_json(record);
    std::string out = "OK";
    TextWriter{out}.fields(record);
    out += '\n';
    const List* list = record.empty() ? nullptr : std::get_if<List>(&record.back().value);
    if (list != nullptr) out += list->text;
    return out;
  }
  std::string operator()(List list) const {
    return json ? as_json(list) : as_lines(std::move(list.text));
  }
  std::string operator()(Body body) const {
    if (!json && !body.text.empty() && body.text.back() != '\n') body.text += '\n';
    return json ? as_json(body) : as_lines(std::move(body.text));
  }
  std::string operator()(Word /*unused*/) const { return (*this)(Record{}); }
  std::string operator()(const Subscribed& answer) const {
    return (*this)(Record{{"channels", Count(answer.channels.back().count)}});
  }
  std::string operator()(Executed executed) const {
    return (*this)(Record{{"replies", Count(executed.replies)}});
  }
  std::string operator()(const Refusal& refusal) const { return to_string(refusal) + '\n'; }
};

}  // namespace

std::string encode(Reply reply, Style style) {
  if (!is_resp(style)) return std::visit(LineWriter{style == Style::json}, std::move(reply));
  std::string out;
  std::visit(RespWriter{out, style == Style::resp3}, reply);
  return out;
}

void append_encoded(std::string& out, const Record& record, Style style) {
  if (is_resp(style)) return RespWriter{out, style == Style::resp3}(record);
  out += LineWriter{style == Style::json}(record);
}

std::string encode_message(std::string_view channel, const Record& fields, Style style) {
  Record message{{"channel", std::string(channel)}};
  message.append_range(fields);
  if (!is_resp(style)) return (style == Style::json ? to_json(message) : to_text(message)) + '\n';
  std::string out;
  const RespWriter writer{out, style == Style::resp3};
  writer.push("message");
  writer.bulk(channel);
  writer.bulk(to_text(message));
  return out;
}

std::string json_string(std::string_view text) { return boost::json::serialize(text); }

std::string to_text(const Record& record) {
  std::string out;
  TextWriter{out}.fields(record);
  return out;
}

std::string to_json(const Record& record) {
  std::string out;
  JsonWriter{out}(record);
  return out;
}

}  // namespace lifed
