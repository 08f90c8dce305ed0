// Keeps some of a list's values, a register at a time. No compiler vectorises this by itself.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

#include "kernels/floats.h"

namespace separatrix {

// Whole registers are written, so the destination needs this much room beyond what is kept.
inline constexpr size_t kCompactSlack = 16;

// This lists, for each set of lanes to keep, the indices that shuffle them to the front. A lane has kParts
// indices.
template <class Index, size_t kParts>
inline constexpr auto kShuffles = [] {
  std::array<std::array<Index, kLanes * kParts>, 1 << kLanes> shuffles{};
  for (size_t kept = 0; kept < shuffles.size(); kept++) {
    for (size_t from = 0, to = 0; from < kLanes * kParts; from++) {
      if (kept >> from / kParts & 1) shuffles[kept][to++] = static_cast<Index>(from);
    }
  }
  return shuffles;
}();

// Of a register of values, copies those whose bits are set, and returns their number.
inline size_t compactLanes(const uint32_t* values, unsigned lanes, uint32_t* to) {
#if defined(__AVX512F__)
  const __m512i some = _mm512_loadu_si512(values);
  _mm512_storeu_si512(to, _mm512_mask_compress_epi32(some, static_cast<__mmask16>(lanes), some));
#elif defined(__AVX2__)
  const auto at = [](const void* address) {
    return _mm256_loadu_si256(static_cast<const __m256i*>(address));
  };
  _mm256_storeu_si256(reinterpret_cast<__m256i*>(to),
                      _mm256_permutevar8x32_epi32(at(values), at(&kShuffles<uint32_t, 1>[lanes])));
#elif defined(SEPARATRIX_X86)
  uint32_t some[kLanes];
  for (size_t lane = 0; lane < kLanes; lane++) some[lane] = values[kShuffles<uint8_t, 1>[lanes][lane]];
  std::memcpy(to, some, sizeof some);
#else
  const uint8_t* const order = kShuffles<uint8_t, 4>[lanes].data();
  const uint8x16_t shuffle = vld1q_u8(order);
  vst1q_u32(to, vreinterpretq_u32_u8(vqtbl1q_u8(vreinterpretq_u8_u32(vld1q_u32(values)), shuffle)));
#endif
  // With four lanes there may be no instruction that counts bits, and a number serves as a table.
  return kLanes == 4 ? 0x4332322132212110u >> 4 * (lanes & 15) & 15 : std::popcount(lanes);
}

// Copies the values whose flags, each 0 or 1, are as `wanted`, and returns their number. `to` may be
// `values`.
inline size_t compact(const uint32_t* values, const uint8_t* flags, bool wanted, size_t count, uint32_t* to) {
  size_t i = 0, kept = 0;
#if defined(__AVX512F__)
  for (; i + kLanes <= count; i += kLanes)
    kept += compactLanes(values + i, _mm_cmpeq_epi8_mask(_mm_loadu_epi8(flags + i), _mm_set1_epi8(wanted)),
                         to + kept);
#elif defined(__AVX2__)
  while (i + 4 * kLanes <= count) {
    const __m256i some = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(flags + i));
    uint32_t bits = _mm256_movemask_epi8(_mm256_cmpeq_epi8(some, _mm256_set1_epi8(wanted)));
    for (int part = 0; part < 4; part++, i += kLanes, bits >>= kLanes)
      kept += compactLanes(values + i, bits & 0xff, to + kept);
  }
#elif !defined(SEPARATRIX_X86)
  for (; i + kLanes <= count; i += kLanes) {
    uint32_t four;
    std::memcpy(&four, flags + i, sizeof four);
    four ^= wanted ? 0 : 0x01010101u;
    // Multiplying collects the four flags in the top byte.
    kept += compactLanes(values + i, four * 0x01020408u >> 24, to + kept);
  }
#endif
  // Every value is written, and only those kept move the place on: there is no branch to guess.
  for (; i < count; i++) {
    to[kept] = values[i];
    kept += flags[i] == wanted;
  }
  return kept;
}

}  // namespace separatrix
