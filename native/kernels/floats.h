// These types wrap one register of floats or doubles. Compilers do not keep a tile of a matrix product in
// registers by themselves.
#pragma once

#include <cmath>
#include <cstddef>

#include "kernels/simd.h"

#if defined(SEPARATRIX_X86) && defined(__GNUC__) && !defined(__clang__)
// GCC 12 warns about its own AVX-512 header.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#include <immintrin.h>
#pragma GCC diagnostic pop
#elif defined(SEPARATRIX_X86)
#include <immintrin.h>
#else
#include <arm_neon.h>
#endif

namespace separatrix {

inline constexpr size_t kLanes = kVectorBytes / sizeof(float);

// `toExponent` shifts each lane's lowest bits up into its exponent. `lanesBelow` has a bit set where a < b.
// `loadOne` puts one value in every lane.
// clang-format off
#if defined(__AVX512F__)
inline constexpr int kRegisters = 32;
struct Floats { __m512 lanes; };
inline Floats load(const float* from) { return {_mm512_loadu_ps(from)}; }
inline void store(float* to, Floats a) { _mm512_storeu_ps(to, a.lanes); }
inline Floats broadcast(float value) { return {_mm512_set1_ps(value)}; }
inline Floats operator+(Floats a, Floats b) { return {_mm512_add_ps(a.lanes, b.lanes)}; }
inline Floats operator-(Floats a, Floats b) { return {_mm512_sub_ps(a.lanes, b.lanes)}; }
inline Floats operator*(Floats a, Floats b) { return {_mm512_mul_ps(a.lanes, b.lanes)}; }
inline Floats operator/(Floats a, Floats b) { return {_mm512_div_ps(a.lanes, b.lanes)}; }
inline Floats multiplyAdd(Floats a, Floats b, Floats c) { return {_mm512_fmadd_ps(a.lanes, b.lanes, c.lanes)}; }
inline Floats smaller(Floats a, Floats b) { return {_mm512_min_ps(a.lanes, b.lanes)}; }
inline Floats larger(Floats a, Floats b) { return {_mm512_max_ps(a.lanes, b.lanes)}; }
inline Floats toExponent(Floats a) { return {_mm512_castsi512_ps(_mm512_slli_epi32(_mm512_castps_si512(a.lanes), 23))}; }
inline unsigned lanesBelow(Floats a, Floats b) { return _mm512_cmp_ps_mask(a.lanes, b.lanes, _CMP_LT_OQ); }
struct Doubles { __m512d lanes; };
inline Doubles load(const double* from) { return {_mm512_loadu_pd(from)}; }
inline Doubles loadOne(const double* from) { return {_mm512_set1_pd(*from)}; }
inline void store(double* to, Doubles a) { _mm512_storeu_pd(to, a.lanes); }
inline Doubles multiplyAdd(Doubles a, Doubles b, Doubles c) { return {_mm512_fmadd_pd(a.lanes, b.lanes, c.lanes)}; }
inline double multiplyAdd(double a, double b, double c) { return std::fma(a, b, c); }
#elif defined(__AVX2__)
inline constexpr int kRegisters = 16;
struct Floats { __m256 lanes; };
inline Floats load(const float* from) { return {_mm256_loadu_ps(from)}; }
inline void store(float* to, Floats a) { _mm256_storeu_ps(to, a.lanes); }
inline Floats broadcast(float value) { return {_mm256_set1_ps(value)}; }
inline Floats operator+(Floats a, Floats b) { return {_mm256_add_ps(a.lanes, b.lanes)}; }
inline Floats operator-(Floats a, Floats b) { return {_mm256_sub_ps(a.lanes, b.lanes)}; }
inline Floats operator*(Floats a, Floats b) { return {_mm256_mul_ps(a.lanes, b.lanes)}; }
inline Floats operator/(Floats a, Floats b) { return {_mm256_div_ps(a.lanes, b.lanes)}; }
inline Floats multiplyAdd(Floats a, Floats b, Floats c) { return {_mm256_fmadd_ps(a.lanes, b.lanes, c.lanes)}; }
inline Floats smaller(Floats a, Floats b) { return {_mm256_min_ps(a.lanes, b.lanes)}; }
inline Floats larger(Floats a, Floats b) { return {_mm256_max_ps(a.lanes, b.lanes)}; }
inline Floats toExponent(Floats a) { return {_mm256_castsi256_ps(_mm256_slli_epi32(_mm256_castps_si256(a.lanes), 23))}; }
inline unsigned lanesBelow(Floats a, Floats b) { return _mm256_movemask_ps(_mm256_cmp_ps(a.lanes, b.lanes, _CMP_LT_OQ)); }
struct Doubles { __m256d lanes; };
inline Doubles load(const double* from) { return {_mm256_loadu_pd(from)}; }
inline Doubles loadOne(const double* from) { return {_mm256_set1_pd(*from)}; }
inline void store(double* to, Doubles a) { _mm256_storeu_pd(to, a.lanes); }
inline Doubles multiplyAdd(Doubles a, Doubles b, Doubles c) { return {_mm256_fmadd_pd(a.lanes, b.lanes, c.lanes)}; }
inline double multiplyAdd(double a, double b, double c) { return std::fma(a, b, c); }
#elif defined(SEPARATRIX_X86)
inline constexpr int kRegisters = 16;
struct Floats { __m128 lanes; };
inline Floats load(const float* from) { return {_mm_loadu_ps(from)}; }
inline void store(float* to, Floats a) { _mm_storeu_ps(to, a.lanes); }
inline Floats broadcast(float value) { return {_mm_set1_ps(value)}; }
inline Floats operator+(Floats a, Floats b) { return {_mm_add_ps(a.lanes, b.lanes)}; }
inline Floats operator-(Floats a, Floats b) { return {_mm_sub_ps(a.lanes, b.lanes)}; }
inline Floats operator*(Floats a, Floats b) { return {_mm_mul_ps(a.lanes, b.lanes)}; }
inline Floats operator/(Floats a, Floats b) { return {_mm_div_ps(a.lanes, b.lanes)}; }
inline Floats multiplyAdd(Floats a, Floats b, Floats c) { return a * b + c; }
inline Floats smaller(Floats a, Floats b) { return {_mm_min_ps(a.lanes, b.lanes)}; }
inline Floats larger(Floats a, Floats b) { return {_mm_max_ps(a.lanes, b.lanes)}; }
inline Floats toExponent(Floats a) { return {_mm_castsi128_ps(_mm_slli_epi32(_mm_castps_si128(a.lanes), 23))}; }
inline unsigned lanesBelow(Floats a, Floats b) { return _mm_movemask_ps(_mm_cmplt_ps(a.lanes, b.lanes)); }
struct Doubles { __m128d lanes; };
inline Doubles load(const double* from) { return {_mm_loadu_pd(from)}; }
inline Doubles loadOne(const double* from) { return {_mm_set1_pd(*from)}; }
inline void store(double* to, Doubles a) { _mm_storeu_pd(to, a.lanes); }
inline Doubles multiplyAdd(Doubles a, Doubles b, Doubles c) { return {_mm_add_pd(_mm_mul_pd(a.lanes, b.lanes), c.lanes)}; }
inline double multiplyAdd(double a, double b, double c) { return a * b + c; }
#else
inline constexpr int kRegisters = 32;
struct Floats { float32x4_t lanes; };
inline Floats load(const float* from) { return {vld1q_f32(from)}; }
inline void store(float* to, Floats a) { vst1q_f32(to, a.lanes); }
inline Floats broadcast(float value) { return {vdupq_n_f32(value)}; }
inline Floats operator+(Floats a, Floats b) { return {vaddq_f32(a.lanes, b.lanes)}; }
inline Floats operator-(Floats a, Floats b) { return {vsubq_f32(a.lanes, b.lanes)}; }
inline Floats operator*(Floats a, Floats b) { return {vmulq_f32(a.lanes, b.lanes)}; }
inline Floats operator/(Floats a, Floats b) { return {vdivq_f32(a.lanes, b.lanes)}; }
inline Floats multiplyAdd(Floats a, Floats b, Floats c) { return {vfmaq_f32(c.lanes, a.lanes, b.lanes)}; }
inline Floats smaller(Floats a, Floats b) { return {vminq_f32(a.lanes, b.lanes)}; }
inline Floats larger(Floats a, Floats b) { return {vmaxq_f32(a.lanes, b.lanes)}; }
inline Floats toExponent(Floats a) { return {vreinterpretq_f32_u32(vshlq_n_u32(vreinterpretq_u32_f32(a.lanes), 23))}; }
inline unsigned lanesBelow(Floats a, Floats b) {
  static constexpr uint32_t kBits[] = {1, 2, 4, 8};
  return vaddvq_u32(vandq_u32(vcltq_f32(a.lanes, b.lanes), vld1q_u32(kBits)));
}
struct Doubles { float64x2_t lanes; };
inline Doubles load(const double* from) { return {vld1q_f64(from)}; }
inline Doubles loadOne(const double* from) { return {vdupq_n_f64(*from)}; }
inline void store(double* to, Doubles a) { vst1q_f64(to, a.lanes); }
inline Doubles multiplyAdd(Doubles a, Doubles b, Doubles c) { return {vfmaq_f64(c.lanes, a.lanes, b.lanes)}; }
inline double multiplyAdd(double a, double b, double c) { return std::fma(a, b, c); }
#endif
// clang-format on

inline Floats loadOne(const float* from) { return broadcast(*from); }

// 2^x, to about a float's precision. x is held within 60 of 0, clear of overflow and of slow subnormals.
inline Floats powerOfTwo(Floats x) {
  x = larger(smaller(x, broadcast(60)), broadcast(-60));
  // Adding 1.5 * 2^23 rounds to a whole number, and leaves it in the lowest bits with the exponent's bias.
  const Floats rounder = broadcast(12582912.0f + 127);
  const Floats whole = x + rounder;
  const Floats fraction = x - (whole - rounder);
  // This is the Taylor series, whose terms are (ln 2)^n / n!.
  Floats sum = broadcast(1.5403530e-4f);
  sum = multiplyAdd(sum, fraction, broadcast(1.3333558e-3f));
  sum = multiplyAdd(sum, fraction, broadcast(9.6181291e-3f));
  sum = multiplyAdd(sum, fraction, broadcast(5.5504109e-2f));
  sum = multiplyAdd(sum, fraction, broadcast(2.4022651e-1f));
  sum = multiplyAdd(sum, fraction, broadcast(6.9314718e-1f));
  return multiplyAdd(sum, fraction, broadcast(1)) * toExponent(whole);
}

}  // namespace separatrix
