#pragma once

#include <cstdint>

namespace separatrix {

// How a number used a point or a comma. In "1,234" the mark is doubtful, as it might group thousands.
enum Mark : uint8_t { kDecimalPoint = 1, kDoubtfulPoint = 2, kDecimalComma = 4, kDoubtfulComma = 8 };

struct Decimal {
  double value;
  // Null if no number starts here.
  const char* end;
  uint8_t mark;
};

// Reads the number that starts at `begin`, correctly rounded. Its exponent may be marked with Fortran's D. An
// integer of over 15 digits is not read, as a double might not hold it.
Decimal readDecimal(const char* begin, const char* end, bool allowComma);

// Reads digits alone, and gives the double with the integer's bits. One that would look like NaN is not read.
Decimal readIntegerBits(const char* begin, const char* end);

}  // namespace separatrix
