#include "kernels/decimal.h"

#include <cmath>
#include <cstdlib>
#include <string>

namespace separatrix {
namespace {

// The mark is left out, so that the locale does not matter.
double convertSlowly(const char* begin, const char* end, int64_t exponent) {
  std::string text;
  for (; begin < end; begin++) {
    if (isDigit(*begin)) text += *begin;
  }
  return std::strtod((text + 'e' + std::to_string(exponent)).c_str(), nullptr);
}

// Divides digits that a double may not hold. The remainder is exact, so only a near tie is left undecided.
bool divideWide(uint64_t digits, double power, double& result) {
  const double high = static_cast<double>(digits);
  const double low = static_cast<double>(static_cast<int64_t>(digits - static_cast<uint64_t>(high)));
  const double quotient = high / power;
  const double correction = (std::fma(-quotient, power, high) + low) / power;
  result = quotient + correction * (1 + 1e-12);
  return result == quotient + correction * (1 - 1e-12);
}

}  // namespace

const char* readExponent(const char* letter, const char* end, int64_t& exponent) {
  const char* first = letter + 1 + (end - letter > 1 && (letter[1] == '-' || letter[1] == '+'));
  uint64_t size = 0;
  const char* last = readDigits<1>(first, end, size);
  if (last == first || last - first > 4) return letter;
  exponent += letter[1] == '-' ? -static_cast<int64_t>(size) : static_cast<int64_t>(size);
  return last;
}

double scaleLongDecimal(const char* begin, const char* end, uint64_t digits, int64_t count,
                        int64_t exponent) {
  for (const char* zero = begin; count > 19 && zero < end && *zero <= '0'; zero++) count -= *zero == '0';
  if (count <= 19 && std::abs(exponent) <= kExactPowers) {
    double value;
    if (exponent <= 0 && divideWide(digits, kPowersOfTen[-exponent], value)) return value;
    if (exponent > 0 && digits <= uint64_t{1} << 53)
      return static_cast<double>(digits) * kPowersOfTen[exponent];
  }
  return convertSlowly(begin, end, exponent);
}

}  // namespace separatrix
