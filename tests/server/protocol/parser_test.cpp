#include "server/protocol/parser.hpp"

#include <gmock/gmock.h>

namespace lifed {
namespace {

using testing::ElementsAre;
using testing::StartsWith;

/// Each request as its words joined by `|`, or as its error. The stream comes in pieces of `size`.
std::vector<std::string> parse_in_pieces(std::string_view stream, size_t size, size_t most_bytes) {
  Parser parser(most_bytes);
  std::vector<std::string> requests;
  const auto note = [&](const Frame& frame) {
    std::string text = frame.kind == Frame::Kind::foreign ? "foreign" : "";
    for (const std::string& word : frame.words) text += word + '|';
    requests.push_back(frame.error ? frame.error->what() : text);
    return frame.kind == Frame::Kind::command;
  };
  for (size_t at = 0; at < stream.size(); at += size) {
    std::string_view piece = stream.substr(at, size);
    while (const auto frame = parser.next(piece)) {
      if (!note(*frame)) return requests;
    }
  }
  if (const auto frame = parser.finish()) note(*frame);
  return requests;
}

std::vector<std::string> parse(std::string_view stream, size_t most_bytes = 1000) {
  auto whole = parse_in_pieces(stream, stream.size(), most_bytes);
  for (const size_t size : {1, 2, 3, 7})
    EXPECT_EQ(parse_in_pieces(stream, size, most_bytes), whole);
  return whole;
}

TEST(Parser, SplitsPlainLinesOnBlanks) {
  EXPECT_THAT(parse("\xef\xbb\xbftick\r\n\n  \r\n\tsow  1\t2 \n"),
              ElementsAre("tick|", "sow|1|2|"));
}

TEST(Parser, GroupsWithQuotes) {
  EXPECT_THAT(parse(R"(a "b c" d=" " "" "\"\n\\" "<<E")"
                    "\n"),
              ElementsAre("a|b c|d= ||\"\n\\|<<E|"));
  EXPECT_THAT(parse("a \"b\nping\n"), ElementsAre("a double quote is not closed", "ping|"));
}

TEST(Parser, TakesADocumentAsOneWord) {
  EXPECT_THAT(parse("load <<END\r\n*.*\r\n\r\nENDING\r\nEND\r\nping\n"),
              ElementsAre("load|*.*\n\nENDING\n|", "ping|"));
  EXPECT_THAT(parse("paste <<E 1 2\no!\nE"), ElementsAre("paste|o!\n|1|2|"));
}

TEST(Parser, MixesBothFramings) {
  const std::string binary("a\r\n\0*", 5);
  EXPECT_THAT(parse(encode_request({"echo", binary, ""}) + "\r\n*0\r\nping\n"),
              ElementsAre("echo|" + binary + "||", "ping|"));
}

TEST(Parser, NamesWhatIsWrongWithAFrame) {
  EXPECT_THAT(parse("*x\r\nping\n"), ElementsAre(StartsWith("RESP needs * and the number")));
  EXPECT_THAT(parse("*1\r\n$-1\r\n"), ElementsAre(StartsWith("RESP needs $ and")));
  EXPECT_THAT(parse("*1\r\n$2\r\nping\r\n"), ElementsAre(StartsWith("RESP needs the word to end")));
}

TEST(Parser, NeverRunsARequestThatWasCutShort) {
  for (const char* stream : {"sow 1 2", "load <<END\no!\n", "*2\r\n$4\r\ntick\r\n"}) {
    EXPECT_THAT(parse(stream), ElementsAre(StartsWith("the connection ended before")));
  }
}

TEST(Parser, RefusesALargeRequestBeforeItArrives) {
  EXPECT_THAT(parse("*1\r\n$1001\r\n"), ElementsAre("a request has at most 1000 bytes"));
  EXPECT_THAT(parse(std::string(1001, 'x')), ElementsAre("a request has at most 1000 bytes"));
  EXPECT_THAT(parse("*9000000\r\n"), ElementsAre("a request has at most 8000001 words"));
}

TEST(Parser, KnowsHttpAndTls) {
  for (const char* stream :
       {"GET /x HTTP/1.1\r\nwipe\n", "Host: a\r\nwipe\n", "\x16\x03\x01\nwipe\n"}) {
    EXPECT_THAT(parse(stream), ElementsAre("foreign"));
  }
}

}  // namespace
}  // namespace lifed
