// The logic of dying cells under a Generations rule, over any word type.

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
