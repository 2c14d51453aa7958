// Fuzzes the request parser. The same bytes must give the same requests however the network splits
// them.

#include "life/base/count.hpp"
#include "server/protocol/parser.hpp"

namespace lifed {
namespace {

/// Feeds `bytes` to a parser `step` at a time, and returns a transcript that has each request as
/// RESP, or the code of its error.
std::string requests_in(std::string_view bytes, size_t step) {
  Parser parser(2000);
  std::string all;
  for (size_t at = 0; at < bytes.size(); at += step) {
    for (std::string_view input = bytes.substr(at, step); const auto frame = parser.next(input);) {
      if (frame->kind != Frame::Kind::command) return all + "closed";
      all += frame->error ? to_string(frame->error->code()) : encode_request(frame->words);
      for (const std::string& word : frame->words) refusal_of([&] { parse_count(word); });
    }
  }
  return parser.finish() ? all + "cut" : all;
}

}  // namespace
}  // namespace lifed

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  const std::string_view bytes(data, size);
  if (lifed::requests_in(bytes, size) != lifed::requests_in(bytes, 1 + size % 7)) std::abort();
  return 0;
}
