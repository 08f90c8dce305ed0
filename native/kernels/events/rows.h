// What is worked out for every row of an analysis: its key, its side of the split, its weight and the cuts it
// passes.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace separatrix {

// Background, signal, unlabelled and dropped.
inline constexpr uint32_t kGroups = 4;
// Fine enough for many cores, and coarse enough that a task costs far more than claiming it.
inline constexpr size_t kRowsPerTask = 1 << 14;

// Hashes one column of IDs into the keys, and marks the rows whose ID is not the lowest number, which is
// "missing".
void mixIds(std::span<const int64_t> ids, std::span<uint32_t> keys, std::span<uint8_t> hasId);

// A row without an ID gets a hash of its entry, which by default is its position.
void keyByEntry(uint32_t sourceKey, std::optional<std::span<const double>> entries,
                std::span<const uint8_t> hasId, std::span<uint32_t> keys);

// 1 where the hash of the seed and the key is below the threshold.
void markHeldOut(std::span<const uint32_t> keys, uint32_t seed, double threshold, std::span<uint8_t> test);

// By default a weight is 1 before scaling. A product that is not finite becomes 0, and is marked as bad.
void scaleWeights(std::optional<std::span<const double>> unscaled, double scale, std::span<double> weights,
                  std::span<uint8_t> bad);

// Takes the rows that have come as far as `step`, and pass it, one step further.
void passStep(std::span<uint32_t> reach, uint32_t step, std::span<const uint8_t> passes);

struct RowStates {
  std::span<const uint8_t> groups, test;
  // How many steps in a row each row passes, of `steps`.
  std::span<const uint32_t> reach;
  uint32_t steps;
};

// Lists the rows that pass every step, and for which bit 2 × group + test of `members` is set. Gives their
// number.
size_t listRows(const RowStates& states, uint32_t members, std::span<uint32_t> rows);

}  // namespace separatrix
