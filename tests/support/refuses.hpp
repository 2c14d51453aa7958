#pragma once

#include <gmock/gmock.h>

#include "life/base/refusal.hpp"

// Checks that a statement throws a refusal.

namespace lifed::test {

/// Runs `action`, and returns the refusal that it throws as `code: message`, or else "not refused".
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
