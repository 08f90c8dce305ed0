// Gaps fall at random, so no loop here has a branch to mispredict.
#include "kernels/gaps.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "kernels/compact.h"

namespace separatrix {
namespace {

constexpr uint64_t kOnes = 0x0101010101010101;

// Makes 1 of each byte that is not 0.
uint64_t asFlags(uint64_t bytes) { return (((bytes & 127 * kOnes) + 127 * kOnes) | bytes) >> 7 & kOnes; }

// Calls step(at, count) for each eight flags, and for any that are left.
template <class Step>
void byEights(size_t count, const Step& step) {
  for (size_t at = 0; at + 8 <= count; at += 8) step(at, size_t{8});
  if (count % 8 > 0) step(count - count % 8, count % 8);
}

template <class Word, class Float>
size_t closeGapsOf(std::span<const uint8_t> bytes, bool areFloats, uint8_t* bits, uint8_t* keptBytes) {
  const size_t count = bytes.size() / sizeof(Word);
  const auto* values = reinterpret_cast<const Word*>(bytes.data());
  auto* kept = reinterpret_cast<Word*>(keptBytes);
  size_t at = 0, present = 0;
  // Most columns have four bytes a value, which are kept a register at a time.
  if constexpr (sizeof(Word) == 4) {
    constexpr unsigned kAll = (1 << kLanes) - 1;
    for (uint16_t sixteen; at + 16 <= count; at += 16) {
      std::memcpy(&sixteen, bits + at / 8, sizeof sixteen);
      for (size_t lane = 0; areFloats && lane < 16; lane += kLanes) {
        const Floats some = load(reinterpret_cast<const float*>(values + at + lane));
        sixteen &= ~((kAll ^ (lanesBelow(some, broadcast(1)) | lanesBelow(broadcast(0), some))) << lane);
      }
      std::memcpy(bits + at / 8, &sixteen, sizeof sixteen);
      for (size_t lane = 0; lane < 16; lane += kLanes)
        present += compactLanes(values + at + lane, sixteen >> lane & kAll, kept + present);
    }
  }
  for (; at < count; at += 8) {
    unsigned eight = bits[at / 8];
    for (size_t lane = 0; lane < std::min<size_t>(8, count - at); lane++) {
      const Word value = kept[present] = values[at + lane];
      const auto number = std::bit_cast<Float>(value);
      eight &= ~(unsigned{areFloats && number != number} << lane);
      present += eight >> lane & 1;
    }
    bits[at / 8] = static_cast<uint8_t>(eight);
  }
  return present;
}

}  // namespace

size_t packBits(std::span<const uint8_t> flags, uint8_t* bits) {
  size_t set = 0;
  byEights(flags.size(), [&](size_t at, size_t count) {
    uint64_t word = 0;
    std::memcpy(&word, &flags[at], count);
    word = asFlags(word);
    bits[at / 8] = static_cast<uint8_t>(word * 0x0102040810204080 >> 56);
    set += word * kOnes >> 56;
  });
  return set;
}

void keepFlagsOfBits(const uint8_t* bits, std::span<uint8_t> flags) {
  byEights(flags.size(), [&](size_t at, size_t count) {
    uint64_t word = 0;
    std::memcpy(&word, &flags[at], count);
    word &= 255 * asFlags(bits[at / 8] * kOnes & 0x8040201008040201);
    std::memcpy(&flags[at], &word, count);
  });
}

size_t closeGaps(std::span<const uint8_t> values, size_t width, bool areFloats, uint8_t* bits,
                 uint8_t* kept) {
  if (width == 1) return closeGapsOf<uint8_t, uint8_t>(values, false, bits, kept);
  if (width == 4) return closeGapsOf<uint32_t, float>(values, areFloats, bits, kept);
  return closeGapsOf<uint64_t, double>(values, areFloats, bits, kept);
}

}  // namespace separatrix
