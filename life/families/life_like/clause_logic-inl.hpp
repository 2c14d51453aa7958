// The logic for rules that depend on the shape of a cell's neighbours. It is included once for each
// instruction set, after life/kernel/kernel-inl.hpp.

/// The sum of the four side neighbours, or of the four corners, and whether two opposite ones live.
template <class Word>
struct Cross {
  Word ones;
  Word twos;
  Word four;
  Word opposite;
};

template <class Word>
LIFED_LOGIC Cross<Word> sum_cross(Word a, Word opposite_a, Word b, Word opposite_b) {
  const Word one_a = a ^ opposite_a;
  const Word one_b = b ^ opposite_b;
  const Word both_a = a & opposite_a;
  const Word both_b = b & opposite_b;
  return {one_a ^ one_b, (one_a & one_b) | (both_a ^ both_b), both_a & both_b, both_a | both_b};
}

/// Calls `put(feature, word)` for every feature that `rule` uses. `cell(i)` gives the word for bit
/// i of a `Block`.
template <class Cell, class Put>
LIFED_LOGIC void describe(const Transitions& rule, const Cell& cell, const Put& put) {
  using Word = decltype(cell(0));
  const auto if_neighbour = [&](int i) LIFED_LAMBDA {
    return (rule.neighbours >> i & 1) != 0 ? cell(i) : Word{};
  };
  // clang-format off
  const Word nw = if_neighbour(8), n = cell(7), ne = if_neighbour(6),
             w  = cell(5),                      e  = cell(3),
             sw = if_neighbour(2), s = cell(1), se = if_neighbour(0);
  // clang-format on
  put(kAlive, cell(4));
  if (rule.uses_any(kNorthWest, kSouthEast)) {
    int feature = kNorthWest;
    for (const Word& word : {nw, n, ne, w, e, sw, s, se}) put(feature++, word);
  }

  if (rule.uses_any(kLoneCorner, kNoFlatSide)) {
    // Where the ring of neighbours goes from dead to alive, or back.
    const Word n_ne = n ^ ne, ne_e = ne ^ e, e_se = e ^ se, se_s = se ^ s;
    const Word s_sw = s ^ sw, sw_w = sw ^ w, w_nw = w ^ nw, nw_n = nw ^ n;
    put(kLoneCorner, (n_ne & ne_e) | (e_se & se_s) | (s_sw & sw_w) | (w_nw & nw_n));
    put(kNoFlatCorner, (n_ne | ne_e) & (e_se | se_s) & (s_sw | sw_w) & (w_nw | nw_n));
    put(kNoFlatSide, (nw_n | n_ne) & (ne_e | e_se) & (se_s | s_sw) & (sw_w | w_nw));
  }

  const Cross<Word> sides = sum_cross(n, s, w, e);
  const Cross<Word> corners = sum_cross(nw, se, ne, sw);
  put(kOddSides, sides.ones);
  put(kTwoOrThreeSides, sides.twos);
  put(kOppositeSides, sides.opposite);
  put(kTwoOrThreeCorners, corners.twos);
  put(kOppositeCorners, corners.opposite);

  const RowSum<Word> twos = sum_row(sides.twos, corners.twos, sides.ones & corners.ones);
  put(kOnes, sides.ones ^ corners.ones);
  put(kTwos, twos.ones);
  put(kFours, parity(sides.four, corners.four, twos.twos));
}

/// Follows the clauses of a `Transitions`.
class ClauseLogic {
 public:
  LIFED_LOGIC explicit ClauseLogic(const Transitions& rule) : rule(rule) {}

  /// `features` has a word for each feature that the rule uses.
  template <class Word>
  LIFED_LOGIC Word next(const Word* features) const {
    Word lives{};
    for (const Transitions::Clause& clause : rule.clauses) {
      Word fits{};
      for (const Transitions::Term& term : clause.shapes)
        fits = fits | narrow(~Word{}, term, features);
      lives = lives | narrow(fits, clause.count, features);
    }
    return lives;
  }

  const Transitions& rule;

 private:
  template <class Word>
  LIFED_LOGIC static Word narrow(Word cells, const Transitions::Term& term, const Word* features) {
    for (FeatureSet set = term.with; set != 0; set &= set - 1)
      cells = cells & features[std::countr_zero(set)];
    for (FeatureSet set = term.without; set != 0; set &= set - 1)
      cells = cells & ~features[std::countr_zero(set)];
    return cells;
  }
};
