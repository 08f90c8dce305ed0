// These functions find the fields of delimited text. A separator of ' ' stands for any run of spaces and
// tabs.
#pragma once

#include <cstdint>
#include <string_view>

#include "kernels/decimal.h"

namespace separatrix {

inline bool isLineEnd(char c) { return c == '\n' || c == '\r'; }
inline bool isPadding(char c, char separator) { return c == ' ' || (c == '\t' && separator != '\t'); }
inline bool separates(char c, char separator) { return c == separator || (separator == ' ' && c == '\t'); }

inline const char* skipPadding(const char* at, const char* end, char separator) {
  while (at < end && isPadding(*at, separator)) at++;
  return at;
}

// Null if there is none. A doubled quote does not close, and is counted.
const char* closingQuote(const char* opening, const char* end, uint32_t& doubled);

inline bool endsField(const char* at, const char* end, char separator) {
  if (at == end || separates(*at, separator)) return true;
  at = skipPadding(at, end, separator);
  return at == end || *at == separator || isLineEnd(*at);
}

// Gives a field without its quotes and the spaces around it.
struct Field {
  std::string_view text;
  // How many of the quotes within it are written twice.
  uint32_t doubled = 0;
};

// Walks over one record's fields.
class FieldCursor {
 public:
  // Bytes up to `readable` may be looked at, which spares numbers a check at each digit.
  FieldCursor(const char* begin, const char* end, const char* readable, char separator)
      : end_(end), readable_(readable), separator_(separator) {
    while (end_ > begin && (isLineEnd(end_[-1]) || isPadding(end_[-1], separator))) end_--;
    at_ = skipPadding(begin, end_, separator);
  }

  bool done() const { return at_ == nullptr; }
  bool startsWith(char c) const { return at_ < end_ && *at_ == c; }

  // Takes the field only if all of it is a number, and then adds its Mark to `marks`.
  template <bool kAsInteger>
  bool takeNumber(double& value, unsigned& marks) {
    const bool quoted = startsWith('"');
    unsigned mark = 0;
    const char* last = kAsInteger
                           ? readIntegerBits(at_ + quoted, readable_, value)
                           : readDecimal(at_ + quoted, readable_, quoted || separator_ != ',', value, mark);
    if (!last || last > end_ || (quoted && (last == end_ || *last++ != '"'))) return false;
    // Most often the next field follows at once.
    if (end_ - last > 1 && *last == separator_ && last[1] > ' ')
      at_ = last + 1;
    else if (endsField(last, end_, separator_))
      leave(last);
    else
      return false;
    marks |= mark;
    return true;
  }

  Field takeText();

 private:
  void leave(const char* fieldEnd) {
    const char* next = skipPadding(fieldEnd, end_, separator_);
    at_ = next == end_ ? nullptr : separator_ == ' ' ? next : skipPadding(next + 1, end_, separator_);
  }

  const char* at_;
  const char* end_;
  const char* readable_;
  char separator_;
};

}  // namespace separatrix
