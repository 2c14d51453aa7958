#include "formats/images.hpp"

#include <gtest/gtest.h>

#include "life/quadtree/tree_builder.hpp"
#include "life/views/raster.hpp"
#include "tests/support/reference.hpp"

namespace lifed::test {
namespace {

/// A picture's densities, worked out one cell at a time.
std::vector<uint16_t> counted_densities(const Board& board, const Picture& picture) {
  const Grid& grid = board.grid();
  const Point origin{-(grid.x.size() / 2), grid.y.bounded() ? -(grid.y.size() / 2) : 1};
  std::vector<Count> cells(picture.values.size());
  for (const Point cell : cells_of(board)) {
    const Count x = shifted_down(Count(cell.x) - origin.x, picture.shift) - picture.pixels.left;
    const Count y = shifted_down(Count(cell.y) - origin.y, picture.shift) - picture.pixels.top;
    ++cells.at((y * picture.width() + x).convert_to<size_t>());
  }
  std::vector<uint16_t> densities;
  for (const Count& count : cells) {
    const Count rounded_up = -shifted_down(-count * Picture::kFull, 2 * picture.shift);
    densities.push_back(rounded_up.convert_to<uint16_t>());
  }
  return densities;
}

TEST(Picture, HasTheDensityOfEachPixelOnAnyGridAndFromATree) {
  Dice dice(2);
  for (const char* name : {"B3/S23", "345/2/7", "B3/S23:T701,603", "B3/S23:T650,0"}) {
    const Rule rule = parse_rule(name);
    Cells cells;
    for (int i = 0; i < 10; ++i) {
      const Box area = Box::at(dice.between(-300, 270), dice.between(-300, 270), 30, 30);
      cells.merge(dice.soup(rule.grid, area, 40));
    }
    const Board board = advance(make_board(rule, cells), 3);
    const World tree = world_of(as_tree(board, {}));
    for (const int most : {300, 100, 50, 24, 12, 6, 2}) {
      const Picture picture = picture_of(board, most, {});
      ASSERT_LE(std::max(picture.width(), picture.height()), most);
      ASSERT_TRUE(picture.values == counted_densities(board, picture)) << name << ' ' << most;
      ASSERT_TRUE(picture_of(tree, most, {}).values == picture.values) << name << ' ' << most;
    }
  }
}

TEST(Picture, LosesNoCellOfTheWidestPattern) {
  const Board board =
      make_board({}, {{kMinAddress, kMinAddress}, {0, 1}, {kMaxAddress, kMaxAddress}});
  for (const World& world : {World(board), world_of(as_tree(board, {}))})
    EXPECT_EQ(std::ranges::count(picture_of(world, 64, {}).values, 1), 3);
}

TEST(Canvas, ShadesByDensityOnOneScaleForAllFrames) {
  // The pixels of the top row cover 0, 1, 2, 3 and 4 live cells.
  const Board ramp =
      board_of("#CXRLE Pos=-8,-8\nx = 10, y = 2, rule = B3/S23:T16,16\n2bob6o$6bob2o!");
  const Board faint = make_board(ramp.rule(), {{-6, -8}});
  const std::vector frames{PackedPicture(picture_of(ramp, 8, {})),
                           PackedPicture(picture_of(faint, 8, {}))};
  const Canvas canvas(frames, Rule(), 8);
  ASSERT_EQ(canvas.width(), 8);
  const std::vector<uint8_t> pixels = canvas.draw(frames[0]);
  EXPECT_EQ(pixels[0], 0);
  for (int x = 0; x < 4; ++x)
    EXPECT_LT(canvas.palette()[pixels[x]].green, canvas.palette()[pixels[x + 1]].green);
  EXPECT_EQ(pixels[4], canvas.palette().size() - 1);
  EXPECT_EQ(canvas.draw(frames[1])[1], pixels[1]);
}

TEST(Canvas, DrawsAFrameAlikeWhateverScaleItWasTakenAt) {
  const Board soup = make_board({}, Dice(4).soup({}, Box::at(-13, -7, 100, 90), 30));
  std::vector<PackedPicture> frames;
  for (const int most : {128, 64, 32}) frames.emplace_back(picture_of(soup, most, {}));
  const Canvas canvas(frames, Rule(), 32);
  EXPECT_TRUE(canvas.draw(frames[0]) == canvas.draw(frames[2]));
  EXPECT_TRUE(canvas.draw(frames[1]) == canvas.draw(frames[2]));
}

TEST(Images, KeepToTheirSize) {
  const auto byte = [](const std::string& file, size_t at) {
    return static_cast<uint8_t>(file[at]);
  };
  for (const auto [side, gif_width, png_width] :
       {std::array{1022, 1024, 1024}, {1024, 1024, 1026}, {2048, 1024, 2048}, {2049, 515, 1027}}) {
    const Board torus = make_board(parse_rule("B3/S23:T" + std::to_string(side) + ",8"), {{0, 0}});
    const PackedPicture frame(picture_of(torus, kGifSide, {}));
    const std::string gif = write_gif({&frame, 1}, Rule());
    EXPECT_EQ(byte(gif, 6) + 256 * byte(gif, 7), gif_width) << side;
    const std::string png = write_png(PackedPicture(picture_of(torus, kPngSide, {})), Rule());
    EXPECT_EQ(256 * byte(png, 18) + byte(png, 19), png_width) << side;
  }
}

}  // namespace
}  // namespace lifed::test
