#include "store/records.hpp"

#include <gtest/gtest.h>

#include "life/base/refusal.hpp"
#include "life/quadtree/tree_builder.hpp"
#include "life/views/digest.hpp"
#include "tests/support/reference.hpp"

namespace lifed::test {
namespace {

using store::Snapshot;

struct Written {
  explicit Written(const Snapshot& snapshot)
      : header(store::write_snapshot(
            snapshot, {}, [this](std::string piece) { pieces.push_back(std::move(piece)); })) {}

  Snapshot read() const {
    return store::read_snapshot(header, [this](int64_t i) { return pieces.at(i); }, {});
  }

  std::vector<std::string> pieces;
  std::string header;
};

TEST(Checkpoint, KeepsCellsAndStatesInEveryFamilyAndOnEveryGrid) {
  Dice dice(1);
  for (const char* name : {"B3/S23", "B2-a/S12", "B2/S34H", "MAPAAD//w", "12/2ak3/200",
                           "345/2/4:T513,70", "B3/S23:P61,900", "B3/S23:K60*,60", "B3/S23:T0,70"}) {
    const Rule rule = parse_rule(name);
    const Board board =
        advance(make_board(rule, dice.soup(rule.grid, Box::at(-30, -30, 60, 60), 40)), 9);
    const auto notes = std::make_shared<Notes>(Notes{"a", "", {"b", ""}});
    const Snapshot back = Written({board, "tiles", 7, notes}).read();
    EXPECT_EQ(back.world.rule(), rule) << name;
    EXPECT_EQ(digest(back.world, {}), digest(board)) << name;
    EXPECT_EQ(cells_of(advance(back.world.flat(), 9)), cells_of(advance(board, 9))) << name;
    EXPECT_EQ(std::tuple(back.world.generation(), back.engine, back.revision, *back.notes),
              std::tuple(9, "tiles", 7, *notes));
    if (rule.grid != Grid()) continue;
    const Snapshot tree = Written({world_of(as_tree(board, {})), "auto", 0, {}}).read();
    EXPECT_TRUE(tree.world.as<Quadtree>());
    EXPECT_EQ(digest(tree.world, {}), digest(board)) << name;
  }
}

TEST(Checkpoint, ReachesTheEndsOfThePlaneAndSpansPieces) {
  const Cells corners{
      {kMinAddress, kMinAddress}, {kMaxAddress, kMinAddress}, {kMaxAddress, kMaxAddress}};
  EXPECT_EQ(cells_of(Written({make_board({}, corners), "", 0, {}}).read().world.flat()), corners);
  const Board soup = fill(Board(), {Box::at(-3, 5, 5000, 4000), 0.5, 1, {}}, {}).board;
  for (const World& world : {World(soup), world_of(as_tree(soup, {}))}) {
    const Written written({world, "", 0, {}});
    EXPECT_GT(written.pieces.size(), 2);
    EXPECT_EQ(digest(written.read().world, {}), digest(soup));
  }
}

TEST(Checkpoint, NoFlippedBitGivesOtherCells) {
  const Board board = board_of("gosper-gun");
  Written written({board, "auto", 1, {}});
  int refused = 0;
  for (std::string* record : {&written.header, written.pieces.data()}) {
    for (size_t bit = 0; bit < 8 * record->size(); ++bit) {
      (*record)[bit / 8] ^= static_cast<char>(1 << (bit % 8));
      refused +=
          refusal_of([&] { ASSERT_EQ(cells_of(written.read().world.flat()), cells_of(board)); })
              ? 1
              : 0;
      (*record)[bit / 8] ^= static_cast<char>(1 << (bit % 8));
    }
  }
  EXPECT_GT(refused, 700);
}

}  // namespace
}  // namespace lifed::test
