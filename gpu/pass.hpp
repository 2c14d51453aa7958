#pragma once

#include "gpu/launch.hpp"

// The stepping kernel. It is a template over a `Warp`, which is either 32 CUDA threads or 32 lanes
// emulated on the host, and which provides:
//
//     Word                          a uint32_t in each lane, with &, |, ^ and ~
//     all(bits)                     the same bits in every lane
//     from_left(w), from_right(w)   w moved by one bit, taking in the next lane's
//     gather(f)                     f(lane), a Block, for each lane
//     scatter(quad, f)              calls f(lane, block) for each lane

#ifdef __CUDA_ARCH__
#define LIFED_UNROLL _Pragma("unroll")
#else
#define LIFED_UNROLL
#endif

namespace lifed::gpu {

#undef LIFED_LOGIC
#define LIFED_LOGIC LIFED_DEVICE
#include "life/kernel/rule_logic-inl.hpp"

/// One stage of the pipeline, which computes one generation. Rows stream through it two at a time,
/// and its output is one row behind its input.
template <class Warp>
class Stage {
 public:
  using Word = typename Warp::Word;

  /// Takes rows y + 1 and y + 2, and leaves in their place rows y and y + 1 of the next generation.
  template <class Logic>
  LIFED_DEVICE void feed(const Logic& logic, Quad<Word>& first, Quad<Word>& second) {
    const Quad<RowSum<Word>> lower = sums_of(first);
    const Quad<RowSum<Word>> below = sums_of(second);
    LIFED_UNROLL
    for (int i = 0; i < kBlockWords; ++i) {
      const auto shared = logic.share(upper_.words[i], lower.words[i]);
      const Word upper_next = logic.next(shared, above_.words[i], cells_.words[i]);
      cells_.words[i] = second.words[i];
      second.words[i] = logic.next(shared, below.words[i], first.words[i]);
      first.words[i] = upper_next;
    }
    above_ = lower;
    upper_ = below;
  }

 private:
  LIFED_DEVICE static Quad<RowSum<Word>> sums_of(const Quad<Word>& row) {
    const auto& words = row.words;
    return {{sum_row(Warp::from_left(words[3]), words[0], words[1]),
             sum_row(words[0], words[1], words[2]), sum_row(words[1], words[2], words[3]),
             sum_row(words[2], words[3], Warp::from_right(words[0]))}};
  }

  Quad<RowSum<Word>> above_{};  ///< The horizontal sums of row y - 1.
  Quad<RowSum<Word>> upper_{};  ///< The horizontal sums of row y.
  Quad<Word> cells_{};          ///< The cells of row y.
};

/// One warp's walk down its strip, feeding the rows through `kDepth` stages. The stages start
/// empty, so the walk begins `kDepth` rows above the strip, and discards its output until it is
/// valid.
template <class Warp, int kDepth, bool kDeadEdge>
class Walk {
 public:
  using Word = typename Warp::Word;

  LIFED_DEVICE Walk(const Pass& pass, int64_t warp)
      : pass_(pass),
        first_block_(static_cast<int>(warp % pass.strips_across()) * Pass::kStripBlocks - 1),
        top_(static_cast<int>(warp / pass.strips_across()) * pass.strip_height),
        bottom_(top_ + pass.strip_height < pass.shape.height ? top_ + pass.strip_height
                                                             : pass.shape.height),
        source_row_(((top_ - kDepth) % pass.shape.height + pass.shape.height) % pass.shape.height),
        on_grid_(Warp::gather([&](int lane) {
          const int ghosts = pass.shape.wraps_across ? kDepth : 0;
          return columns(first_block_ + lane, -ghosts, pass.shape.width + ghosts);
        })) {}

  template <class Logic>
  LIFED_DEVICE void run(const Logic& logic) {
    Stage<Warp> stages[kDepth];
    // Rows are loaded one iteration early, so that the stages' work hides the memory latency.
    Quad<Word> next_first = load();
    Quad<Word> next_second = load();
    for (int y = top_ - kDepth; y - kDepth < bottom_; y += 2) {
      Quad<Word> first = next_first;
      Quad<Word> second = next_second;
      next_first = load();
      next_second = load();
      LIFED_UNROLL
      for (int depth = 0; depth < kDepth; ++depth) {
        confine(first, y - depth);
        confine(second, y - depth + 1);
        stages[depth].feed(logic, first, second);
      }
      store(first, y - kDepth);
      store(second, y - kDepth + 1);
    }
  }

 private:
  /// Loads the next row. Row numbers always wrap here; `confine` clears rows beyond a dead edge.
  LIFED_DEVICE Quad<Word> load() {
    const Shape& shape = pass_.shape;
    const Block* row = pass_.from + shape.index(0, source_row_);
    source_row_ = source_row_ + 1 == shape.height ? 0 : source_row_ + 1;
    const int last = shape.all().blocks();
    return Warp::gather(
        [&](int lane) { return row[first_block_ + lane < last ? first_block_ + lane : last]; });
  }

  /// Stores a row, if it is in this strip. The last block may get stray cells beyond the field's
  /// right edge, so whatever reads a field must ignore those.
  LIFED_DEVICE void store(const Quad<Word>& cells, int y) const {
    if (y < top_ || y >= bottom_) return;
    Block* row = pass_.to + pass_.shape.index(0, y);
    Warp::scatter(cells, [&](int lane, const Block& block) {
      const bool own = lane >= 1 && lane <= Pass::kStripBlocks;
      if (own && first_block_ + lane < pass_.shape.all().blocks()) row[first_block_ + lane] = block;
    });
  }

  /// Clears the cells of row `y` that lie beyond a dead edge.
  LIFED_DEVICE void confine(Quad<Word>& cells, int y) const {
    if (!kDeadEdge) return;
    const bool inside = pass_.shape.wraps_down || (y >= 0 && y < pass_.shape.height);
    const Word row = Warp::all(inside ? ~0U : 0U);
    LIFED_UNROLL
    for (int i = 0; i < kBlockWords; ++i) cells.words[i] = cells.words[i] & on_grid_.words[i] & row;
  }

  const Pass& pass_;
  int first_block_;
  int top_;
  int bottom_;
  int source_row_;
  Quad<Word> on_grid_;
};

// Before sm_80 the torus build would spill registers, so it keeps the dead-edge masking there.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 800
inline constexpr bool kTorusBuildSpills = true;
#else
inline constexpr bool kTorusBuildSpills = false;
#endif

/// One build of the kernel: for B3/S23 or any rule, for the rule's depth or one generation, and
/// with or without dead edges.
template <bool kConway, bool kDeep, bool kDeadEdge>
struct PassKernel {
  template <class Warp>
  LIFED_DEVICE static void run(const Pass& pass, int64_t warp) {
    using Word = typename Warp::Word;
    constexpr int kRuleDepth = kConway ? kConwayDepth : kTableDepth;
    Walk<Warp, kDeep ? kRuleDepth : 1, kDeadEdge || kTorusBuildSpills> walk(pass, warp);
    if constexpr (kConway) {
      walk.run(ThreeInputConwayLogic<Word>());
    } else {
      walk.run(TableLogic<Word>(pass.rule.birth, pass.rule.survival, Warp::all(~0U)));
    }
  }
};

/// Calls `use` with the build that suits a pass. A pass of one generation is limited by memory
/// bandwidth, so all such passes share the most general build.
template <class Use>
void with_kernel(const Pass& pass, Use use) {
  const bool torus = pass.shape.wraps_across && pass.shape.wraps_down;
  if (!pass.deep) {
    use(PassKernel<false, false, true>());
  } else if (!pass.rule.is_conway()) {
    use(PassKernel<false, true, true>());
  } else if (torus) {
    use(PassKernel<true, true, false>());
  } else {
    use(PassKernel<true, true, true>());
  }
}

}  // namespace lifed::gpu
