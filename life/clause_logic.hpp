// The logic for rules that need more than a count, and for dying cells. Like rule_logic.hpp, which
// must come first, it is included in a namespace of its user's.

/// Follows the clauses of a `Transitions`.
class ClauseLogic {
 public:
  LIFED_LOGIC explicit ClauseLogic(const Transitions& rule) : rule_(rule) {}

  /// `cell(i)` gives the word for bit i of a `Block`.
  template <class Cell, class Word = std::invoke_result_t<Cell, size_t>>
  LIFED_LOGIC Word next(const Cell& cell) const {
    const Neighbours<Word> count = count_neighbours<Word>(cell);
    const Word alive = cell(4);
    const Word none{};
    Word lives = none;
    for (const Transitions::Clause& clause : rule_.clauses) {
      Word fits = clause.shapes.empty() ? none : has_shape<Word>(clause, cell);
      if (clause.except) fits = ~fits;
      if (clause.other_state_lives) {
        fits = clause.if_alive ? fits | ~alive : fits | alive;
      } else if (clause.if_alive != clause.if_dead) {
        fits = clause.if_alive ? fits & alive : fits & ~alive;
      }
      lives = lives | (fits & count.is(clause.count));
    }
    return lives;
  }

 private:
  /// The bits of a number of neighbours.
  template <class Word>
  struct Neighbours {
    Word ones;
    Word twos;
    Word fours;
    Word eight;

    LIFED_LOGIC Word is(unsigned count) const {
      switch (count) {
        case 0: return ~(ones | twos | fours | eight);
        case 1: return ones & ~(twos | fours);
        case 2: return twos & ~(ones | fours);
        case 3: return ones & twos & ~fours;
        case 4: return fours & ~(ones | twos);
        case 5: return ones & fours & ~twos;
        case 6: return twos & fours & ~ones;
        case 7: return ones & twos & fours;
        default: return eight;
      }
    }
  };

  template <class Word, class Cell>
  LIFED_LOGIC Neighbours<Word> count_neighbours(const Cell& cell) const {
    const RowSum<Word> sides{cell(3) ^ cell(5), cell(3) & cell(5)};
    if (rule_.neighbours == kMoore)
      return add(sides, sum_row(cell(0), cell(1), cell(2)), sum_row(cell(6), cell(7), cell(8)));
    const Word none{};
    const bool hexagonal = rule_.neighbours == kHexagonal;
    return add(sides, sum_row(cell(1), hexagonal ? cell(0) : none, none),
               sum_row(cell(7), hexagonal ? cell(8) : none, none));
  }

  template <class Word>
  LIFED_LOGIC static Neighbours<Word> add(RowSum<Word> a, RowSum<Word> b, RowSum<Word> c) {
    const RowSum<Word> low = sum_row(a.ones, b.ones, c.ones);
    const RowSum<Word> high = sum_row(a.twos, b.twos, c.twos);
    const Word carry = high.ones & low.twos;
    return {low.ones, high.ones ^ low.twos, high.twos ^ carry, high.twos & carry};
  }

  template <class Word, class Cell>
  LIFED_LOGIC static Word has_shape(const Transitions::Clause& clause, const Cell& cell) {
    switch (clause.shape_size) {
      case 1: return has_shape<Word, 1>(clause, cell);
      case 2: return has_shape<Word, 2>(clause, cell);
      case 3: return has_shape<Word, 3>(clause, cell);
      default: return has_shape<Word, 4>(clause, cell);
    }
  }

  template <class Word, int kSize, class Cell>
  LIFED_LOGIC static Word has_shape(const Transitions::Clause& clause, const Cell& cell) {
    Word found{};
    if (clause.by_dead_cells) {
      for (const auto& shape : clause.shapes) {
        Word some = cell(shape[0]);
        for (int i = 1; i < kSize; ++i) some = some | cell(shape[i]);
        found = found | ~some;
      }
    } else {
      for (const auto& shape : clause.shapes) {
        Word all = cell(shape[0]);
        for (int i = 1; i < kSize; ++i) all = all & cell(shape[i]);
        found = found | all;
      }
    }
    return found;
  }

  const Transitions& rule_;
};

/// One generation of a Generations rule, given which cells its two-state rule `would` have alive.
/// Updates the `count` planes of `ages`, and returns the cells that are alive.
template <class Word>
LIFED_LOGIC Word grow_older(Word would, Word alive, Word* ages, int count, int states) {
  Word dying = ages[0];
  for (int i = 1; i < count; ++i) dying = dying | ages[i];
  // No age is above the last, so one that has all the last's bits is the last.
  Word last = dying;
  for (int i = 0; i < count; ++i) {
    if (((states - 2) >> i & 1) != 0) last = last & ages[i];
  }
  Word carry = dying | (alive & ~would);
  for (int i = 0; i < count; ++i) {
    const Word bit = ages[i];
    ages[i] = (bit ^ carry) & ~last;
    carry = carry & bit;
  }
  return would & ~dying;
}
