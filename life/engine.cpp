#include "life/engine.hpp"

#include <fmt/format.h>

#include "life/refusal.hpp"

namespace lifed {

EnginePtr make_engine(std::string_view name, int threads) {
  if (name == "auto" || name == "tiles") return make_tiles_engine(threads);
  if (name == "cells") return make_cells_engine();
  throw Refusal(Code::unknown,
                fmt::format("the engines are auto, tiles and cells, not {}", excerpt(name)));
}

void refuse_past_the_end() {
  throw Refusal(Code::range, "the pattern has reached the end of 64-bit addresses");
}

}  // namespace lifed
