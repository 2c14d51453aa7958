#pragma once

#include <gmock/gmock.h>

#include "life/base/refusal.hpp"

namespace lifed::test {

/// `code: message` of the refusal that `action` throws.
template <class Action>
std::string refusal_of(Action action) {
  try {
    action();
  } catch (const Refusal& refusal) {
    return std::string(to_string(refusal.code())) + ": " + refusal.what();
  }
  return "not refused";
}

}  // namespace lifed::test

#define EXPECT_REFUSED(statement, regex) \
  EXPECT_THAT(lifed::test::refusal_of([&] { statement; }), testing::ContainsRegex(regex))
