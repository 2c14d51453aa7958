#include "universe/context.hpp"

namespace lifed {

SharedContext::SharedContext(int threads, size_t memory, bool stored)
    : memory(memory),
      copies(stored ? 3 : 2),
      engines{threads, std::make_shared<TableMemory>(memory / 2)} {
  engines.tables->left_by_boards = [this] {
    return this->memory - std::min(this->memory, copies * board_bytes);
  };
}

size_t SharedContext::allowance(size_t own_bytes) const {
  const size_t all = board_bytes;
  const size_t others = all - std::min(all, own_bytes);
  return all_boards() - std::min(all_boards(), others);
}

}  // namespace lifed
