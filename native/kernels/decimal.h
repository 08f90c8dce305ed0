// The parser of decimal numbers is inline, as a call for each number would cost a fifth of its reading.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>

namespace separatrix {

// This says how a number used a point or a comma. In "1,234" the mark is doubtful, as it might group
// thousands.
enum Mark : uint8_t { kDecimalPoint = 1, kDoubtfulPoint = 2, kDecimalComma = 4, kDoubtfulComma = 8 };

inline constexpr int kExactPowers = 22;
inline constexpr double kPowersOfTen[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                          1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                          1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

inline bool isDigit(char c) { return static_cast<unsigned char>(c - '0') < 10; }

// Appends the digits that start eight bytes, or none unless `wanted`, and returns their number. It has no
// branch, as no processor can predict a number's length: neighbours are added in pairs within one word.
inline unsigned appendDigits(const char* at, uint64_t& digits, bool wanted = true) {
  static constexpr uint32_t kScales[] = {1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000};
  uint64_t word;
  std::memcpy(&word, at, 8);
  word ^= 0x3030303030303030;
  const uint64_t others = ((word + 0x7676767676767676) | word) & 0x8080808080808080;
  const unsigned count = static_cast<unsigned>(std::countr_zero(others | !wanted)) / 8;
  word = word << (32 - 4 * count) << (32 - 4 * count);
  word = (word * 0xa01 >> 8) & 0x00ff00ff00ff00ff;
  word = (word * 0x640001 >> 16) & 0x0000ffff0000ffff;
  digits = digits * kScales[count] + (word * 0x271000000001 >> 32);
  return count;
}

// Takes `kWords` words at a time, enough for most numbers, so that the loop seldom turns.
template <unsigned kWords>
inline const char* readDigits(const char* at, const char* end, uint64_t& digits) {
  while (end - at >= 8 * kWords) {
    unsigned count = 0;
    for (unsigned word = 0; word < kWords; word++)
      count += appendDigits(at + 8 * word, digits, count == 8 * word);
    at += count;
    if (count < 8 * kWords) return at;
  }
  for (; at < end && isDigit(*at); at++) digits = 10 * digits + static_cast<uint64_t>(*at - '0');
  return at;
}

// Adds the exponent whose letter is at `letter`, and returns where it ends, or `letter` if it is not one.
const char* readExponent(const char* letter, const char* end, int64_t& exponent);

// Converts the `count` digits from `begin` to `end`, which wrap around to `digits`, times a power of ten.
double scaleLongDecimal(const char* begin, const char* end, uint64_t digits, int64_t count, int64_t exponent);

// Reads the number that starts at `begin`, correctly rounded, and returns its end, or null if there is none.
// Its exponent may be marked with Fortran's D. An integer of over 15 digits is not read, as a double might
// not hold it.
inline const char* readDecimal(const char* begin, const char* end, bool allowComma, double& value,
                               unsigned& mark) {
  if (begin == end) return nullptr;
  const bool negative = *begin == '-';
  const char* const first = begin + (negative | (*begin == '+'));
  uint64_t digits = 0;
  const char* at = first;
  // Within a column, a lone digit before the mark is common enough to predict.
  if (end - at > 1 && isDigit(at[0]) && !isDigit(at[1]))
    digits = static_cast<uint64_t>(*at++ - '0');
  else
    at = readDigits<1>(at, end, digits);
  const int64_t wholeDigits = at - first;
  int64_t decimals = 0;
  mark = 0;
  if (at < end && (*at == '.' || (allowComma && *at == ',' && end - at > 1 && isDigit(at[1])))) {
    mark = *at == '.' ? kDecimalPoint : kDecimalComma;
    const char* const fraction = at + 1;
    at = readDigits<2>(fraction, end, digits);
    decimals = at - fraction;
  }
  const int64_t count = wholeDigits + decimals;
  if (count == 0) return nullptr;

  int64_t exponent = -decimals;
  const char* const last = at < end && (*at | 0x21) == 'e' ? readExponent(at, end, exponent) : at;
  if (last == at) {
    if (!mark && count > 15) return nullptr;
    mark <<= (decimals == 3) & (wholeDigits >= 1) & (wholeDigits <= 3) & (*first != '0');
  }
  // With both operands exact, one rounding gives the nearest double (Clinger, 1990).
  const double size = count <= 15 && exponent <= 0 && exponent >= -kExactPowers
                          ? static_cast<double>(static_cast<int64_t>(digits)) / kPowersOfTen[-exponent]
                          : scaleLongDecimal(first, at, digits, count, exponent);
  value = std::bit_cast<double>(std::bit_cast<uint64_t>(size) | uint64_t{negative} << 63);
  return last;
}

// Reads digits alone, and gives the double with the integer's bits. One that would look like NaN is not read.
inline const char* readIntegerBits(const char* begin, const char* end, double& value) {
  uint64_t digits = 0;
  const char* const last = readDigits<1>(begin, end, digits);
  if (last == begin || last - begin > 19 || digits >= 0x7ff0000000000000) return nullptr;
  value = std::bit_cast<double>(digits);
  return last;
}

}  // namespace separatrix
