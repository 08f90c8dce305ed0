#include "kernels/fields.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace separatrix {
namespace {

// Beside ASCII's: the no-break, figure, thin, narrow and ideographic spaces, and a stray byte-order mark.
constexpr std::string_view kWideSpaces[] = {"\xc2\xa0",     "\xe2\x80\x87", "\xe2\x80\x89",
                                            "\xe2\x80\xaf", "\xe3\x80\x80", "\xef\xbb\xbf"};

template <bool kAtEnd>
size_t spaceLength(std::string_view text) {
  if (text.empty()) return 0;
  const auto edge = static_cast<unsigned char>(kAtEnd ? text.back() : text.front());
  if (edge < 0x80) return edge == ' ' || (edge >= '\t' && edge <= '\r');
  for (const std::string_view space : kWideSpaces) {
    if (kAtEnd ? text.ends_with(space) : text.starts_with(space)) return space.size();
  }
  return 0;
}

inline std::string_view trimmed(const char* begin, const char* end) {
  std::string_view text(begin, static_cast<size_t>(end - begin));
  while (const size_t length = spaceLength<false>(text)) text.remove_prefix(length);
  while (const size_t length = spaceLength<true>(text)) text.remove_suffix(length);
  return text;
}

// `end` if there is none.
inline const char* find(const char* at, const char* end, char wanted) {
  // Most fields are short, and searching a few words here is quicker than a call.
  constexpr uint64_t kOnes = 0x0101010101010101;
  for (int words = 0; words < 3 && end - at >= 8; words++, at += 8) {
    uint64_t word;
    std::memcpy(&word, at, 8);
    word ^= kOnes * static_cast<uint8_t>(wanted);
    if (const uint64_t zeros = (word - kOnes) & ~word & kOnes << 7) return at + std::countr_zero(zeros) / 8;
  }
  const void* const found = std::memchr(at, wanted, static_cast<size_t>(end - at));
  return found ? static_cast<const char*>(found) : end;
}

}  // namespace

const char* closingQuote(const char* opening, const char* end, uint32_t& doubled) {
  for (const char* at = find(opening + 1, end, '"'); at < end; at = find(at + 2, end, '"'), doubled++) {
    if (at + 1 == end || at[1] != '"') return at;
  }
  return nullptr;
}

Field FieldCursor::takeText() {
  const char* const begin = at_;
  uint32_t doubled = 0;
  const char* last = startsWith('"') ? closingQuote(begin, end_, doubled) : nullptr;
  if (last && endsField(last + 1, end_, separator_)) {
    leave(last + 1);
    return {trimmed(begin + 1, last), doubled};
  }
  if (separator_ != ' ')
    last = find(begin, end_, separator_);
  else
    last = std::find_if(begin, end_, [](char c) { return separates(c, ' '); });
  leave(last);
  return {trimmed(begin, last)};
}

}  // namespace separatrix
