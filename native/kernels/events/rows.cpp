#include "kernels/events/rows.h"

#include <cmath>
#include <numeric>

#include "kernels/threads.h"
#include "kernels/trees/hashing.h"

namespace separatrix {
namespace {

template <class Visit>
void eachRow(size_t count, const Visit& visit) {
  parallelBlocks(count, kRowsPerTask, [&](size_t begin, size_t end) {
    // No store can alias a local copy's pointers, so the loop vectorises.
    const Visit own = visit;
    for (size_t row = begin; row < end; row++) own(row);
  });
}

}  // namespace

void mixIds(std::span<const int64_t> ids, std::span<uint32_t> keys, std::span<uint8_t> hasId) {
  eachRow(ids.size(), [=](size_t row) {
    keys[row] =
        mixHash(mixHash(keys[row], static_cast<uint32_t>(ids[row] >> 32)), static_cast<uint32_t>(ids[row]));
    hasId[row] |= ids[row] != INT64_MIN;
  });
}

void keyByEntry(uint32_t sourceKey, std::optional<std::span<const double>> entries,
                std::span<const uint8_t> hasId, std::span<uint32_t> keys) {
  eachRow(keys.size(), [=](size_t row) {
    const auto entry = static_cast<uint32_t>(entries ? std::llrint((*entries)[row]) : row);
    keys[row] = hasId[row] ? keys[row] : mixHash(sourceKey, entry);
  });
}

void markHeldOut(std::span<const uint32_t> keys, uint32_t seed, double threshold, std::span<uint8_t> test) {
  eachRow(keys.size(), [=](size_t row) { test[row] = mixHash(seed, keys[row]) < threshold; });
}

void scaleWeights(std::optional<std::span<const double>> unscaled, double scale, std::span<double> weights,
                  std::span<uint8_t> bad) {
  eachRow(weights.size(), [=](size_t row) {
    const double weight = unscaled ? (*unscaled)[row] * scale : scale;
    weights[row] = std::isfinite(weight) ? weight : 0;
    if (!std::isfinite(weight)) bad[row] = 1;
  });
}

void passStep(std::span<uint32_t> reach, uint32_t step, std::span<const uint8_t> passes) {
  eachRow(reach.size(), [=](size_t row) { reach[row] += passes[row] & (reach[row] == step); });
}

size_t listRows(const RowStates& states, const RowFilter& filter, std::span<uint32_t> rows) {
  const bool anyLabel = !filter.label, anySide = !filter.test;
  const uint8_t label = filter.label.value_or(0), test = filter.test.value_or(false);
  // The conditions are joined by & and |, which unlike && and || do not branch.
  const auto isListed = [=](size_t row) -> uint32_t {
    const uint8_t status = states.statuses[row], ownLabel = states.labels[row], side = states.test[row];
    const bool wanted =
        (filter.labelled & (status == kLabelled)) | (filter.unlabelled & (status == kUnlabelled));
    const bool ofLabel = anyLabel | (ownLabel == label);
    const bool onSide = anySide | (side == test);
    const bool passes = states.reach[row] == states.steps;
    return wanted & ofLabel & onSide & passes;
  };
  const size_t count = states.labels.size();
  std::vector<size_t> starts(blockCount(count, kRowsPerTask) + 1);
  parallelBlocks(count, kRowsPerTask, [&](size_t begin, size_t end) {
    uint32_t listed = 0;
    for (size_t row = begin; row < end; row++) listed += isListed(row);
    starts[begin / kRowsPerTask + 1] = listed;
  });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  parallelBlocks(count, kRowsPerTask, [&](size_t row, size_t end) {
    // The split is random, so this does not branch: a row that is not listed is overwritten by the next.
    const size_t last = starts[row / kRowsPerTask + 1];
    for (size_t at = starts[row / kRowsPerTask]; at < last && row < end; at += isListed(row++))
      rows[at] = static_cast<uint32_t>(row);
  });
  return starts.back();
}

}  // namespace separatrix
