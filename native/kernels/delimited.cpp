#include "kernels/delimited.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <mutex>

#include "kernels/decimal.h"
#include "kernels/threads.h"

namespace separatrix {
namespace {

constexpr size_t kCellsPerTask = 32768;

inline bool isLineEnd(char c) { return c == '\n' || c == '\r'; }
inline bool isPadding(char c, char separator) { return c == ' ' || (c == '\t' && separator != '\t'); }
inline bool separates(char c, char separator) { return c == separator || (separator == ' ' && c == '\t'); }

inline const char* skipPadding(const char* at, const char* end, char separator) {
  while (at < end && isPadding(*at, separator)) at++;
  return at;
}

// Null if there is none. A doubled quote does not close.
const char* closingQuote(const char* opening, const char* end) {
  for (const char* at = opening + 1; at < end; at++) {
    if (*at != '"') continue;
    if (at + 1 == end || at[1] != '"') return at;
    at++;
  }
  return nullptr;
}

inline bool endsField(const char* at, const char* end, char separator) {
  if (at == end || separates(*at, separator)) return true;
  at = skipPadding(at, end, separator);
  return at == end || *at == separator || isLineEnd(*at);
}

// Walks over one record's fields.
class FieldCursor {
 public:
  FieldCursor(const char* begin, const char* end, char separator) : end_(end), separator_(separator) {
    while (end_ > begin && (isLineEnd(end_[-1]) || isPadding(end_[-1], separator))) end_--;
    at_ = skipPadding(begin, end_, separator);
  }

  bool done() const { return at_ == nullptr; }
  bool startsWith(char c) const { return at_ < end_ && *at_ == c; }

  // Takes the field only if all of it is a number.
  bool takeNumber(uint8_t mode, double& value, unsigned& flags) {
    if (mode == kText) return false;
    const bool quoted = startsWith('"');
    const Decimal number = mode == kIntegers ? readIntegerBits(at_ + quoted, end_)
                                             : readDecimal(at_ + quoted, end_, quoted || separator_ != ',');
    if (!number.end || (quoted && (number.end == end_ || *number.end != '"'))) return false;
    if (!endsField(number.end + quoted, end_, separator_)) return false;
    leave(number.end + quoted);
    value = number.value;
    flags |= kHasNumber | number.mark;
    return true;
  }

  std::string_view takeText() {
    const char* const begin = at_;
    const char* last = startsWith('"') ? closingQuote(begin, end_) : nullptr;
    if (last && endsField(last + 1, end_, separator_)) {
      last++;
    } else {
      for (last = begin; last < end_ && !separates(*last, separator_);) last++;
      while (last > begin && isPadding(last[-1], separator_)) last--;
    }
    leave(last);
    return {begin, static_cast<size_t>(last - begin)};
  }

 private:
  void leave(const char* fieldEnd) {
    const char* next = skipPadding(fieldEnd, end_, separator_);
    at_ = next == end_ ? nullptr : separator_ == ' ' ? next : skipPadding(next + 1, end_, separator_);
  }

  const char* at_;
  const char* end_;
  char separator_;
};

// Finds one character again and again, looking at each byte once.
class Finder {
 public:
  Finder(std::string_view text, char wanted) : text_(text), wanted_(wanted), found_(text.find(wanted)) {}

  size_t from(size_t start) {
    if (found_ < start) found_ = text_.find(wanted_, start);
    return std::min(found_, text_.size());
  }

 private:
  std::string_view text_;
  char wanted_;
  size_t found_;
};

bool opensField(std::string_view text, size_t recordStart, size_t quote, char separator) {
  if (text[recordStart] == '#') return false;
  size_t at = quote;
  while (at > recordStart && !separates(text[at - 1], separator) && isPadding(text[at - 1], separator)) at--;
  return at == recordStart || separates(text[at - 1], separator);
}

// Gives a recently seen field its token again, so that a column of labels makes few strings.
class TokenCache {
 public:
  TokenCache(std::string_view text, std::span<uint32_t> tokens, std::atomic<uint32_t>& count)
      : text_(text), tokens_(tokens), count_(count) {}

  uint32_t tokenOf(std::string_view field) {
    if (field.empty()) return 0;
    auto& [known, token] = recent_[std::hash<std::string_view>{}(field) % recent_.size()];
    if (known == field) return token;
    const size_t index = count_++;
    tokens_[2 * index] = static_cast<uint32_t>(field.data() - text_.data());
    tokens_[2 * index + 1] = tokens_[2 * index] + static_cast<uint32_t>(field.size());
    known = field;
    return token = static_cast<uint32_t>(index + 1);
  }

 private:
  std::string_view text_;
  std::span<uint32_t> tokens_;
  std::atomic<uint32_t>& count_;
  std::array<std::pair<std::string_view, uint32_t>, 256> recent_{};
};

double tokenCell(uint32_t token) { return std::bit_cast<double>(0x7ff8000000000000 | uint64_t{token}); }

// Empty fields and a comment may follow the last column.
bool hasMoreValues(FieldCursor& fields) {
  while (!fields.done() && !fields.startsWith('#')) {
    const std::string_view field = fields.takeText();
    if (!field.empty() && field != "\"\"") return true;
  }
  return false;
}

}  // namespace

std::vector<uint32_t> findRecords(std::string_view text, char separator, size_t most, bool complete) {
  const char* const end = text.data() + text.size();
  Finder feeds(text, '\n'), returns(text, '\r'), quotes(text, '"');
  const auto lineEnd = [&](size_t from) { return std::min(feeds.from(from), returns.from(from)); };
  const auto nextLine = [&](size_t at) { return at + (text.substr(at, 2) == "\r\n" ? 2 : 1); };

  std::vector<uint32_t> records{0, 0};
  uint32_t lines = 0;
  for (size_t start = 0; start < text.size() && records.size() <= 2 * most;) {
    size_t stop = lineEnd(start);
    for (size_t quote = quotes.from(start); quote < stop; quote = quotes.from(quote + 1)) {
      if (!opensField(text, start, quote, separator)) continue;
      const char* const closing = closingQuote(&text[quote], end);
      if (!closing && !complete) return records;
      if (!closing || !endsField(closing + 1, end, separator)) continue;
      for (quote = static_cast<size_t>(closing - text.data()); stop < quote; lines++) {
        stop = lineEnd(nextLine(stop));
      }
    }
    // The last byte might be the first half of CR LF.
    if (!complete && stop + 1 >= text.size()) break;
    start = stop == text.size() ? stop : nextLine(stop);
    records.push_back(static_cast<uint32_t>(start));
    records.push_back(++lines);
  }
  return records;
}

std::vector<uint32_t> splitFields(std::string_view record, char separator) {
  std::vector<uint32_t> bounds;
  if (record.empty()) return {0, 0};
  for (FieldCursor fields(record.data(), record.data() + record.size(), separator); !fields.done();) {
    const std::string_view field = fields.takeText();
    bounds.push_back(static_cast<uint32_t>(field.data() - record.data()));
    bounds.push_back(bounds.back() + static_cast<uint32_t>(field.size()));
  }
  return bounds;
}

uint32_t parseRecords(std::string_view text, std::span<const uint32_t> records, char separator,
                      std::span<const uint8_t> modes, const ParsedCells& parsed) {
  const size_t rows = parsed.recordFlags.size();
  const size_t columns = modes.size();
  std::atomic<uint32_t> tokenCount = 0;
  std::mutex merging;
  parallelBlocks(rows, std::max<size_t>(16, kCellsPerTask / columns), [&](size_t begin, size_t end) {
    TokenCache cache(text, parsed.tokens, tokenCount);
    std::vector<uint8_t> hasTokens(columns);
    for (size_t row = begin; row < end; row++) {
      FieldCursor fields(text.data() + records[2 * row], text.data() + records[2 * row + 2], separator);
      unsigned flags = fields.startsWith('#') ? kStartsWithHash : 0;
      for (size_t column = 0; column < columns; column++) {
        double& cell = parsed.cells[column * rows + row];
        if (fields.done()) {
          flags |= kOtherWidth;
          cell = tokenCell(0);
        } else if (!fields.takeNumber(modes[column], cell, flags)) {
          const std::string_view field = fields.takeText();
          const uint32_t token = field == "nan" || field == "NaN" || field == "NA" ? 0 : cache.tokenOf(field);
          hasTokens[column] |= token != 0;
          cell = tokenCell(token);
        }
      }
      parsed.recordFlags[row] = static_cast<uint8_t>(hasMoreValues(fields) ? flags | kOtherWidth : flags);
    }
    const std::lock_guard lock(merging);
    for (size_t column = 0; column < columns; column++) parsed.hasTokens[column] |= hasTokens[column];
  });
  return tokenCount;
}

}  // namespace separatrix
