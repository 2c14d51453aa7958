// The logic for rules that need more than a count, and for dying cells. Like rule_logic.hpp, which
// must come first, it is included in a namespace of its user's.

/// Follows the clauses of a `Transitions`.
template <class Word>
class ClauseLogic {
 public:
  LIFED_LOGIC ClauseLogic(const Transitions& rule, Word full) : rule_(rule), words_{~full, full} {}

  /// `cells[i]` has the cells for bit i of a `Block`. Those that are not neighbours get cleared.
  LIFED_LOGIC Word next(Word* cells) const {
    const Word alive = cells[4];
    for (Block unused = kMoore & ~rule_.neighbours; unused != 0; unused &= unused - 1) {
      cells[std::countr_zero(unused)] = spread(false);
    }
    const RowSum<Word> a = sum_row(cells[0], cells[1], cells[2]);
    const RowSum<Word> b = sum_row(cells[6], cells[7], cells[8]);
    const RowSum<Word> low = sum_row(a.ones, b.ones, cells[3] ^ cells[5]);
    const RowSum<Word> high = sum_row(a.twos, b.twos, cells[3] & cells[5]);
    const Word carry = high.ones & low.twos;
    const Word twos = high.ones ^ low.twos;
    const Word fours = high.twos ^ carry;

    Word lives = spread(false);
    for (const Transitions::Clause& clause : rule_.clauses) {
      const unsigned count = clause.count;
      Word wrong = (low.ones ^ spread((count & 1) != 0)) | (twos ^ spread((count & 2) != 0)) |
                   (fours ^ spread((count & 4) != 0));
      if (count % 8 == 0) wrong = wrong | ((high.twos & carry) ^ spread(count == 8));
      if (clause.if_dead != clause.if_alive) wrong = wrong | (alive ^ spread(clause.if_alive));
      if (!clause.shapes.empty())
        wrong = wrong | (has_shape(clause, cells) ^ spread(!clause.except));
      lives = lives | ~wrong;
    }
    return lives;
  }

 private:
  LIFED_LOGIC const Word& spread(bool bit) const { return words_[bit ? 1 : 0]; }

  LIFED_LOGIC Word has_shape(const Transitions::Clause& clause, const Word* cells) const {
    switch (clause.shape_size) {
      case 1: return has_shape<1>(clause, cells);
      case 2: return has_shape<2>(clause, cells);
      case 3: return has_shape<3>(clause, cells);
      default: return has_shape<4>(clause, cells);
    }
  }

  template <int kSize>
  LIFED_LOGIC Word has_shape(const Transitions::Clause& clause, const Word* cells) const {
    Word found = spread(false);
    if (clause.by_dead_cells) {
      for (const auto& shape : clause.shapes) {
        Word some = cells[shape[0]];
        for (int i = 1; i < kSize; ++i) some = some | cells[shape[i]];
        found = found | ~some;
      }
    } else {
      for (const auto& shape : clause.shapes) {
        Word all = cells[shape[0]];
        for (int i = 1; i < kSize; ++i) all = all & cells[shape[i]];
        found = found | all;
      }
    }
    return found;
  }

  const Transitions& rule_;
  Word words_[2];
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
