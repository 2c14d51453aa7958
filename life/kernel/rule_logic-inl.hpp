// Rules as logic gates, over any word type with &, |, ^ and ~. Each bit of a word is a cell.
//
// A *logic* is a class with two functions. `share` takes the row sums of two adjacent rows, and
// `next` gives the next generation of either row from that result and the row's other neighbour.
//
// There is no include guard and no namespace. Code for an instruction set must be compiled with
// that set enabled, so each user includes this file in a namespace of its own, after defining
// LIFED_LOGIC as the attributes that its functions need.
//
// A cell's fate follows from its own state and its *total*: the live cells in its 3 x 3 block,
// itself included. Work is shared in both directions. Two cells side by side share two of the three
// cells in their row sums, and two cells one above the other share two of their three row sums.

// Gates of three inputs. NVIDIA's GPUs and AVX-512 do any such gate in one instruction, which takes
// the gate's truth table. Their compilers choose worse gates than these if they are given formulas.
// So a gate uses `look_up` where there is one for its word type, and its formula otherwise.
#ifdef __CUDA_ARCH__
template <int kTable>
LIFED_LOGIC unsigned look_up(unsigned a, unsigned b, unsigned c) {
  unsigned out;
  asm("lop3.b32 %0, %1, %2, %3, %4;" : "=r"(out) : "r"(a), "r"(b), "r"(c), "n"(kTable));
  return out;
}
#else
template <int kTable>
void look_up() = delete;
#endif

template <class Word>
concept HasThreeInputGates = requires(Word word) { look_up<0>(word, word, word); };

#undef LIFED_GATE
#define LIFED_GATE(name, formula)                 \
  template <class Word>                           \
  LIFED_LOGIC Word name(Word x, Word y, Word z) { \
    if constexpr (HasThreeInputGates<Word>) {     \
      constexpr int a = 0xf0, b = 0xcc, c = 0xaa; \
      return look_up<(formula) & 0xff>(x, y, z);  \
    } else {                                      \
      const Word &a = x, &b = y, &c = z;          \
      return formula;                             \
    }                                             \
  }
// clang-format off
LIFED_GATE(parity, (a ^ b) ^ c)
LIFED_GATE(majority, (a & b) | ((a ^ b) & c))
LIFED_GATE(differ_or, (a ^ b) | c)
LIFED_GATE(either_xor, (a | b) ^ c)
LIFED_GATE(xor_both, a ^ (b & c))
LIFED_GATE(not_first_but_both, ~a & b & c)
LIFED_GATE(majority_not_last, (a & b) | ((a ^ b) & ~c))
LIFED_GATE(exactly_one, ((a | b) ^ c) & ~(a & b))
LIFED_GATE(first_and_either, a & (b | c))
LIFED_GATE(choose, b ^ (a & (b ^ c)))
// clang-format on

/// How many of three cells in a row are alive: ones + 2 * twos.
template <class Word>
struct RowSum {
  Word ones;
  Word twos;
};

/// The row sums for two cells side by side.
template <class Word>
struct RowSums {
  RowSum<Word> left;
  RowSum<Word> right;
};

template <class Word>
LIFED_LOGIC RowSum<Word> sum_row(Word before, Word cell, Word after) {
  return {parity(before, cell, after), majority(before, cell, after)};
}

/// Sums around the middle two of four cells in a row. It takes four operations of two inputs a
/// cell.
template <class Word>
LIFED_LOGIC RowSums<Word> sum_row(Word before, Word left, Word right, Word after) {
  return {sum_row(left, right, before), sum_row(left, right, after)};
}

/// B3/S23 for processors whose gates have two inputs, in twelve of those a cell. A cell lives if
/// its total is 3, or if it is 4 and the cell was alive.
template <class Word>
struct ConwayLogic {
  /// What the cells of two adjacent rows have in common.
  struct Shared {
    Word lower_ones;
    Word ones_differ;
    Word twos_differ;
    Word both_twos;
    Word key;
  };

  LIFED_LOGIC Shared share(RowSum<Word> upper, RowSum<Word> lower) const {
    return {lower.ones, upper.ones ^ lower.ones, upper.twos ^ lower.twos, upper.twos & lower.twos,
            parity(upper.twos, lower.twos, lower.ones)};
  }

  /// `outer` is the cell's third row sum. The total is 3 or 4 in just three cases:
  ///
  ///     ones set   twos set
  ///     1 or 2     1          the ones are mixed
  ///     3          0
  ///     0          2
  LIFED_LOGIC Word next(const Shared& pair, RowSum<Word> outer, Word alive) const {
    const Word mixed = differ_or(outer.ones, pair.lower_ones, pair.ones_differ);
    const Word wrong_parity = parity(outer.twos, pair.twos_differ, mixed);
    // Given the parity, the shared rows tell one two from three, and none from two.
    const Word right_twos = either_xor(mixed, pair.key, pair.both_twos);
    const Word odd_or_alive = differ_or(outer.ones, pair.ones_differ, alive);
    return not_first_but_both(wrong_parity, right_twos, odd_or_alive);
  }
};

/// B3/S23 for processors whose gates have three inputs, in five and a half of those a cell. With
/// the row sums that makes seven and a half. The gates were found by a search.
///
/// A total of 3 or 4 is recognised by three bits, of which exactly one must be set: the twos of the
/// outer row, and two bits that depend on the twos of the shared rows:
///
///     twos of the shared rows   `settled`         `carry`
///     neither                   0                 all three ones are set
///     one of them               the lower ones    majority(not lower ones, upper ones, outer ones)
///     both                      1                 any of the three ones is set
///
/// The first line also accepts a total of 2 if both shared rows are blank. That does no harm: the
/// cell is in one of those rows, so it is dead, and a dead cell needs an odd total.
template <class Word>
struct ThreeInputConwayLogic {
  /// What the cells of two adjacent rows have in common.
  struct Shared {
    Word upper_ones;
    Word lower_ones;
    Word first_vote;  ///< `carry` is the majority of these two votes and the outer ones.
    Word second_vote;
    Word settled;
  };

  LIFED_LOGIC Shared share(RowSum<Word> upper, RowSum<Word> lower) const {
    const Word vote = majority_not_last(upper.twos, lower.twos, lower.ones);
    return {upper.ones, lower.ones, vote, majority(upper.ones, lower.ones, vote),
            parity(upper.twos, lower.twos, vote)};
  }

  /// `outer` is the cell's third row sum.
  LIFED_LOGIC Word next(const Shared& pair, RowSum<Word> outer, Word alive) const {
    const Word odd = parity(outer.ones, pair.upper_ones, pair.lower_ones);
    const Word carry = majority(outer.ones, pair.first_vote, pair.second_vote);
    return first_and_either(exactly_one(carry, pair.settled, outer.twos), odd, alive);
  }
};

/// Any B/S rule: adds up the total, then picks the outcome for it from a table of words.
template <class Word>
class TableLogic {
 public:
  struct Shared {
    Word ones;
    Word twos;
    Word fours;
  };

  /// Bit n of `birth` and `survival` is for n neighbours. `full` has every bit set.
  LIFED_LOGIC TableLogic(unsigned birth, unsigned survival, Word full) {
    const unsigned if_alive = birth ^ (survival << 1);
    for (unsigned i = 0; i < kPairs; ++i) {
      const unsigned dead = birth >> (2 * i);
      const unsigned alive = if_alive >> (2 * i);
      pairs_[i] = {spread(dead, full), spread(alive, full), spread(dead ^ (dead >> 1), full),
                   spread(alive ^ (alive >> 1), full)};
      if (((dead | alive) & 3) != 0) used_ |= 1U << i;
    }
  }

  LIFED_LOGIC Shared share(RowSum<Word> upper, RowSum<Word> lower) const {
    const Word carry = upper.ones & lower.ones;
    return {upper.ones ^ lower.ones, parity(upper.twos, lower.twos, carry),
            majority(upper.twos, lower.twos, carry)};
  }

  LIFED_LOGIC Word next(const Shared& pair, RowSum<Word> outer, Word alive) const {
    const Word ones = pair.ones ^ outer.ones;
    const Word carry = pair.ones & outer.ones;
    const Word twos = parity(pair.twos, outer.twos, carry);
    const Word overflow = majority(pair.twos, outer.twos, carry);
    const Word below_4 = choose(twos, outcome(0, ones, alive), outcome(1, ones, alive));
    const Word below_8 = choose(twos, outcome(2, ones, alive), outcome(3, ones, alive));
    const Word unless_8 = choose(pair.fours ^ overflow, below_4, below_8);
    // There the totals 8 and 9 pass for 0 and 1.
    if (!uses(0) && !uses(4)) return unless_8;
    return choose(pair.fours & overflow, unless_8, outcome(4, ones, alive));
  }

 private:
  /// The outcomes for the totals 2i and 2i + 1, as terms to add modulo 2.
  struct Pair {
    Word always;
    Word if_alive;
    Word if_odd;
    Word if_both;
  };
  static constexpr unsigned kPairs = 5;

  LIFED_LOGIC static Word spread(unsigned bit, Word full) { return (bit & 1) != 0 ? full : ~full; }
  /// Whether any cell lives with a total of pair i. A CPU skips the others; a GPU goes straight on.
  LIFED_LOGIC bool uses([[maybe_unused]] unsigned i) const {
#ifdef __CUDA_ARCH__
    return true;
#else
    return (used_ >> i & 1) != 0;
#endif
  }
  LIFED_LOGIC Word outcome(unsigned i, Word odd, Word alive) const {
    const Pair& pair = pairs_[i];
    if (!uses(i)) return pair.always;
    return xor_both(xor_both(pair.always, alive, pair.if_alive), odd,
                    xor_both(pair.if_odd, alive, pair.if_both));
  }

  Pair pairs_[kPairs];  // std::array is not for device code.
  unsigned used_ = 0;
};
