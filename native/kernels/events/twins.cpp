#include "kernels/events/twins.h"

#include <bit>
#include <memory>
#include <utility>
#include <vector>

#include "kernels/gather.h"
#include "kernels/threads.h"

namespace separatrix {
namespace {

constexpr uint32_t kAlone = UINT32_MAX;
// Hashes are dealt into buckets by their top byte. Each bucket's table then fits a core's cache, and is its
// own task.
constexpr size_t kBuckets = 256;

inline size_t bucketOf(uint64_t hash) { return hash >> 56; }

// Positions, bucket after bucket and ascending within each, with the hash's next 32 bits to spare most
// look-ups.
struct Entry {
  uint32_t position, tag;
};

struct Buckets {
  std::unique_ptr<Entry[]> entries;
  std::vector<size_t> starts;
};

Buckets deal(std::span<const uint64_t> hashes) {
  constexpr size_t kBlock = 4 * kRowsPerTask;
  std::vector<std::vector<size_t>> next(blockCount(hashes.size(), kBlock), std::vector<size_t>(kBuckets));
  parallelBlocks(hashes.size(), kBlock, [&](size_t begin, size_t end) {
    size_t* counts = next[begin / kBlock].data();
    for (size_t at = begin; at < end; at++) counts[bucketOf(hashes[at])]++;
  });
  Buckets buckets{std::unique_ptr<Entry[]>(new Entry[hashes.size()]), {0}};
  for (size_t bucket = 0, total = 0; bucket < kBuckets; bucket++) {
    for (auto& counts : next) total += std::exchange(counts[bucket], total);
    buckets.starts.push_back(total);
  }
  parallelBlocks(hashes.size(), kBlock, [&](size_t begin, size_t end) {
    size_t* places = next[begin / kBlock].data();
    for (size_t at = begin; at < end; at++) {
      buckets.entries[places[bucketOf(hashes[at])]++] = {static_cast<uint32_t>(at),
                                                         static_cast<uint32_t>(hashes[at] >> 24)};
    }
  });
  return buckets;
}

template <class BitsOf>
void mix(size_t count, std::span<const uint32_t> rows, std::span<uint64_t> hashes, BitsOf bitsOf) {
  parallelBlocks(rows.size(), kRowsPerTask, [=](size_t begin, size_t end) {
    checkRows(rows.subspan(begin, end - begin), count);
    for (size_t at = begin; at < end; at++) {
      // This is SplitMix64's finaliser.
      uint64_t hash = hashes[at] + bitsOf(rows[at]) + 0x9e3779b97f4a7c15;
      hash = (hash ^ hash >> 30) * 0xbf58476d1ce4e5b9;
      hash = (hash ^ hash >> 27) * 0x94d049bb133111eb;
      hashes[at] = hash ^ hash >> 31;
    }
  });
}

}  // namespace

void mixClasses(const RowClasses& classes, std::span<const uint32_t> rows, std::span<uint64_t> hashes) {
  mix(classes.labels.size(), rows, hashes, [=](size_t row) { return classes.groupOf(row); });
}

template <class T>
void mixValues(std::span<const T> values, std::span<const uint32_t> rows, std::span<uint64_t> hashes) {
  mix(values.size(), rows, hashes, [=](size_t row) { return std::bit_cast<uint32_t>(values[row] + 0u); });
}

template void mixValues(std::span<const uint32_t>, std::span<const uint32_t>, std::span<uint64_t>);
template void mixValues(std::span<const float>, std::span<const uint32_t>, std::span<uint64_t>);

size_t keepTwins(std::span<uint32_t> rows, std::span<uint64_t> hashes, std::span<uint32_t> firsts) {
  const Buckets buckets = deal(hashes);
  parallelBlocks(firsts.size(), kRowsPerTask,
                 [&](size_t begin, size_t end) { std::fill_n(&firsts[begin], end - begin, kAlone); });
  parallelFor(kBuckets, [&](size_t bucket) {
    const size_t begin = buckets.starts[bucket], end = buckets.starts[bucket + 1];
    std::vector<Entry> table(std::bit_ceil(2 * (end - begin) + 1), {kAlone, 0});
    const size_t mask = table.size() - 1;
    for (size_t at = begin; at < end; at++) {
      const Entry entry = buckets.entries[at];
      const auto differs = [&](Entry other) {
        return other.tag != entry.tag || hashes[other.position] != hashes[entry.position];
      };
      size_t slot = entry.tag & mask;
      while (table[slot].position != kAlone && differs(table[slot])) slot = (slot + 1) & mask;
      const uint32_t first = table[slot].position;
      if (first == kAlone) {
        table[slot] = entry;
      } else {
        firsts[entry.position] = firsts[first] = rows[first];
      }
    }
  });
  size_t kept = 0;
  for (size_t at = 0; at < rows.size(); at++) {
    if (firsts[at] == kAlone) continue;
    rows[kept] = rows[at];
    hashes[kept] = hashes[at];
    firsts[kept++] = firsts[at];
  }
  return kept;
}

}  // namespace separatrix
