// Recognises a window that holds only spaceships. It is included through kernel-inl.hpp.

/// Remembers the few live rows of a window before it is stepped, to compare them a period later.
struct ShipDetector {
  static constexpr int kMostRows = 64;

  HWY_INLINE ShipDetector(const Row* rows, const RowSet& live) {
    live.for_each([&](int y) HWY_ATTR {
      if (any(load(rows[y]))) ships.push_back({y, rows[y]});
    });
  }

  /// Returns how far the cells have moved to become `rows`, or nothing if they have changed in any
  /// other way. `touched` has a bit for each eight rows that may not be blank.
  std::optional<Move> movement(const Row* rows, uint64_t touched) const {
    auto ship = ships.begin();
    std::optional<Move> move;
    for (; touched != 0; touched &= touched - 1) {
      const int top = 8 * std::countr_zero(touched);
      for (int y = top; y < top + 8; ++y) {
        if (!any(load(rows[y]))) continue;
        if (ship == ships.end()) return std::nullopt;
        if (!move) move = {rows[y].first() - ship->row.first(), y - ship->y};
        if (std::max(std::abs(move->dx), std::abs(move->dy)) > kShipPeriod ||
            y != ship->y + move->dy || any(load(rows[y]) ^ load(ship->row.shifted(move->dx))))
          return std::nullopt;
        ++ship;
      }
    }
    return ship == ships.end() ? move : std::nullopt;
  }

  uint32_t population() const {
    uint32_t cells = 0;
    for (const Ship& ship : ships) cells += lifed::tally({&ship.row, 1}).population;
    return cells;
  }

  struct Ship {
    int y;
    Row row;
  };
  boost::container::static_vector<Ship, kMostRows> ships;
};
