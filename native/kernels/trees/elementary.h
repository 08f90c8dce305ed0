// Here are an exponential and a logarithm that compilers vectorise, and that round alike on every processor,
// as neither the C library's nor fused multiply-adds do. One bit of difference would change every later tree.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

namespace separatrix {

inline constexpr float kLn2 = 0.69314718f;

// x is held within 60 of 0, clear of overflow and of slow subnormals.
inline float exponential(float x) {
  x = x > -60.0f ? x : -60.0f;
  x = x < 60.0f ? x : 60.0f;
  const int32_t biased = static_cast<int32_t>(x * (1 / kLn2) + 127.5f);
  const float r = x - static_cast<float>(biased - 127) * kLn2;
  const float series =
      1 + r * (1 + r * (1.0f / 2 + r * (1.0f / 6 + r * (1.0f / 24 + r * (1.0f / 120 + r * (1.0f / 720))))));
  return series * std::bit_cast<float>(biased << 23);
}

// Finite at 0, so that 0 * logarithm(0) is 0.
inline float logarithm(float x) {
  constexpr uint32_t kRootOfHalf = 0x3f3504f3;
  const uint32_t bits = std::bit_cast<uint32_t>(x);
  const int32_t exponent = static_cast<int32_t>(bits - kRootOfHalf) >> 23;
  const float mantissa = std::bit_cast<float>(bits - (static_cast<uint32_t>(exponent) << 23));
  const float t = (mantissa - 1) / (mantissa + 1), square = t * t;
  return static_cast<float>(exponent) * kLn2 +
         t * (2 + square * (2.0f / 3 + square * (2.0f / 5 + square * (2.0f / 7))));
}

}  // namespace separatrix
