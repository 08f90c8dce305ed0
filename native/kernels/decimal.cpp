#include "kernels/decimal.h"

#include <bit>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <string>

namespace separatrix {
namespace {

constexpr int kExactPowers = 22;
constexpr double kPowers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                              1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

inline bool isDigit(char c) { return static_cast<unsigned char>(c - '0') < 10; }

inline const char* readDigits(const char* at, const char* end, uint64_t& digits) {
  for (; at < end && isDigit(*at); at++) digits = 10 * digits + static_cast<uint64_t>(*at - '0');
  return at;
}

// Takes eight digits at a time, by adding neighbours in pairs within one little-endian word.
inline const char* readManyDigits(const char* at, const char* end, uint64_t& digits) {
  for (; end - at >= 8; at += 8) {
    uint64_t word;
    std::memcpy(&word, at, 8);
    word ^= 0x3030303030303030;
    if (((word + 0x7676767676767676) | word) & 0x8080808080808080) break;
    word = (word * 10 + (word >> 8)) & 0x00ff00ff00ff00ff;
    word = (word * 100 + (word >> 16)) & 0x0000ffff0000ffff;
    digits = digits * 100000000 + ((word * 10000 + (word >> 32)) & 0xffffffff);
  }
  return readDigits(at, end, digits);
}

// The mark is left out, so that the locale does not matter.
double convertSlowly(const char* begin, const char* end, int64_t exponent) {
  std::string text;
  for (; begin < end; begin++) {
    if (isDigit(*begin)) text += *begin;
  }
  return std::strtod((text + 'e' + std::to_string(exponent)).c_str(), nullptr);
}

// Divides digits that a double cannot hold. The remainder is exact, so only a near tie is left undecided.
bool divideWide(uint64_t digits, double power, double& result) {
  const double high = static_cast<double>(digits);
  const double low = static_cast<double>(static_cast<int64_t>(digits - static_cast<uint64_t>(high)));
  const double quotient = high / power;
  const double correction = (std::fma(-quotient, power, high) + low) / power;
  result = quotient + correction * (1 + 1e-12);
  return result == quotient + correction * (1 - 1e-12);
}

const char* readExponent(const char* at, const char* end, int64_t& exponent) {
  if (at == end || ((*at | 0x20) != 'e' && (*at | 0x20) != 'd')) return at;
  const char* first = at + 1 + (end - at > 1 && (at[1] == '-' || at[1] == '+'));
  uint64_t size = 0;
  const char* last = readDigits(first, end, size);
  if (last == first || last - first > 4) return at;
  exponent += at[1] == '-' ? -static_cast<int64_t>(size) : static_cast<int64_t>(size);
  return last;
}

}  // namespace

Decimal readDecimal(const char* begin, const char* end, bool allowComma) {
  if (begin == end) return {};
  const bool negative = *begin == '-';
  const char* const first = begin + (negative | (*begin == '+'));
  uint64_t digits = 0;
  const char* at = readDigits(first, end, digits);
  const int64_t wholeDigits = at - first;
  int64_t decimals = 0;
  uint8_t mark = 0;
  if (at < end && (*at == '.' || (allowComma && *at == ',' && end - at > 1 && isDigit(at[1])))) {
    mark = *at == '.' ? kDecimalPoint : kDecimalComma;
    const char* const fraction = at + 1;
    at = readManyDigits(fraction, end, digits);
    decimals = at - fraction;
  }
  int64_t count = wholeDigits + decimals;
  if (count == 0) return {};

  int64_t exponent = -decimals;
  const char* const last = readExponent(at, end, exponent);
  if (last == at) {
    if (!mark && count > 15) return {};
    if (decimals == 3 && wholeDigits >= 1 && wholeDigits <= 3 && *first != '0') mark <<= 1;
  }
  for (const char* zero = first; count > 19 && zero < at && *zero <= '0'; zero++) count -= *zero == '0';

  double value;
  if (count > 19 || std::abs(exponent) > kExactPowers) {
    value = convertSlowly(first, at, exponent);
  } else if (digits <= uint64_t{1} << 53) {
    // Both operands are exact, so one rounding gives the nearest double (Clinger, 1990).
    const double whole = static_cast<double>(static_cast<int64_t>(digits));
    value = exponent > 0 ? whole * kPowers[exponent] : whole / kPowers[-exponent];
  } else if (exponent > 0 || !divideWide(digits, kPowers[-exponent], value)) {
    value = convertSlowly(first, at, exponent);
  }
  return {std::copysign(value, 0.5 - negative), last, mark};
}

Decimal readIntegerBits(const char* begin, const char* end) {
  uint64_t digits = 0;
  const char* const last = readManyDigits(begin, end, digits);
  if (last == begin || last - begin > 19 || digits >= 0x7ff0000000000000) return {};
  return {std::bit_cast<double>(digits), last, 0};
}

}  // namespace separatrix
