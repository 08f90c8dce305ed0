// These loops work out each row's key, its side of the split, its weight and the cuts that it passes.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace separatrix {

// Tasks are small enough for many cores, and large enough to cost far more than claiming one does.
inline constexpr size_t kRowsPerTask = 1 << 14;

// Hashes one column of IDs into the keys, and marks the rows whose ID is not the lowest number, which is
// "missing".
void mixIds(std::span<const int64_t> ids, std::span<uint32_t> keys, std::span<uint8_t> hasId);

// A row without an ID gets a hash of its entry, which by default is its position.
void keyByEntry(uint32_t sourceKey, std::optional<std::span<const double>> entries,
                std::span<const uint8_t> hasId, std::span<uint32_t> keys);

// A row is held out where the hash of the seed and the key is below the threshold.
void markHeldOut(std::span<const uint32_t> keys, uint32_t seed, double threshold, std::span<uint8_t> test);

// By default a weight is 1 before scaling. A product that is not finite becomes 0, and is marked as bad.
void scaleWeights(std::optional<std::span<const double>> unscaled, double scale, std::span<double> weights,
                  std::span<uint8_t> bad);

// Takes the rows that have come as far as `step`, and pass it, one step further.
void passStep(std::span<uint32_t> reach, uint32_t step, std::span<const uint8_t> passes);

// A dropped row is one whose label is none of the classes.
enum Status : uint8_t { kLabelled, kUnlabelled, kDropped };

struct RowClasses {
  uint32_t classCount;
  // A row's label is the index of its class, and is 0 unless its status is kLabelled.
  std::span<const uint8_t> labels, statuses;

  // Sums are kept by group: one for each class, and after those one for each other status.
  uint32_t groupCount() const { return classCount + kDropped; }
  uint32_t groupOf(size_t row) const {
    const uint32_t status = statuses[row];
    return labels[row] + (status == kLabelled ? 0 : classCount + status - kUnlabelled);
  }
};

struct RowStates : RowClasses {
  std::span<const uint8_t> test;
  // A row's reach is the number of steps that it passes before it fails one.
  std::span<const uint32_t> reach;
  uint32_t steps;
};

// A filter keeps the rows of the statuses that it names. It may also ask for one class, or one side of the
// split.
struct RowFilter {
  bool labelled, unlabelled;
  std::optional<uint8_t> label;
  std::optional<bool> test;
};

// Lists the rows that pass every step and the filter, and gives their number.
size_t listRows(const RowStates& states, const RowFilter& filter, std::span<uint32_t> rows);

}  // namespace separatrix
