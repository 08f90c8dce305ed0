#include "kernels/delimited.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <mutex>

#include "kernels/fields.h"
#include "kernels/threads.h"

namespace separatrix {
namespace {

constexpr size_t kCellsPerTask = 8192;
// Each field's start waits on the last one's end. Going down a column of several rows gives the processor
// fields to overlap, all of one kind.
constexpr size_t kRowsTogether = 16;

using FieldSpan = std::array<uint32_t, 2>;

FieldSpan spanOf(const Field& field, std::string_view text) {
  return {static_cast<uint32_t>(field.text.data() - text.data()),
          static_cast<uint32_t>(field.text.size()) | (field.doubled ? kHasDoubledQuotes : 0)};
}

// Packs up to eight bytes, in lower case, into one number.
constexpr uint64_t caseFolded(std::string_view word) {
  uint64_t key = 0;
  for (const char c : word) key = key << 8 | static_cast<uint8_t>(c >= 'A' && c <= 'Z' ? c | 0x20 : c);
  return key;
}

// The reader decides whether it is the label of a sum. This only saves it from looking at every row.
bool mayBeTotal(std::string_view field) {
  if (field.ends_with(':')) field.remove_suffix(1);
  if (field.ends_with('s') || field.ends_with('S')) field.remove_suffix(1);
  return field.size() >= 5 && (field.back() | 0x20) == 'l' &&
         caseFolded(field.substr(field.size() - 5)) == caseFolded("total");
}

double tokenCell(uint32_t token) { return std::bit_cast<double>(0x7ff8000000000000 | uint64_t{token}); }

// Empty fields and a comment may follow the last column.
bool hasMoreValues(FieldCursor fields) {
  while (!fields.done() && !fields.startsWith('#')) {
    if (!fields.takeText().text.empty()) return true;
  }
  return false;
}

struct alignas(128) Tokens {
  std::mutex mutex;
  std::vector<uint32_t> spans;
};

// This holds what one task needs for the fields that are not plain numbers.
class WordReader {
 public:
  std::vector<uint8_t> hasTokens;

  WordReader(std::string_view text, const TextFormat& format, Tokens& tokens)
      : hasTokens(format.modes.size()), text_(text), tokens_(tokens) {
    for (const std::string_view word : format.missing) {
      missing_.push_back(caseFolded(word));
      longestMissing_ = std::max(longestMissing_, word.size());
    }
  }

  bool isMissing(std::string_view field) const {
    return field.empty() ||
           (field.size() <= longestMissing_ &&
            std::find(missing_.begin(), missing_.end(), caseFolded(field)) != missing_.end());
  }

  // A recently seen field gets its token again, so that a column with many dashes makes few strings.
  uint32_t tokenOf(const Field& field, size_t column) {
    if (isMissing(field.text)) return 0;
    hasTokens[column] = 1;
    auto& [known, token] = recent_[std::hash<std::string_view>{}(field.text) % recent_.size()];
    if (known == field.text && !field.doubled) return token;
    const std::lock_guard lock(tokens_.mutex);
    for (const uint32_t number : spanOf(field, text_)) tokens_.spans.push_back(number);
    known = field.doubled ? std::string_view() : field.text;
    return token = static_cast<uint32_t>(tokens_.spans.size() / 2);
  }

 private:
  std::string_view text_;
  Tokens& tokens_;
  std::vector<uint64_t> missing_;
  size_t longestMissing_ = 0;
  std::array<std::pair<std::string_view, uint32_t>, 64> recent_{};
};

struct Record {
  FieldCursor fields;
  unsigned flags;
};

template <bool kAsInteger>
void takeNumbers(std::span<Record> records, WordReader& words, size_t column, double* cells) {
  for (auto& [fields, flags] : records) {
    if (fields.done()) {
      flags |= kRagged;
      *cells++ = tokenCell(0);
    } else if (fields.template takeNumber<kAsInteger>(*cells, flags)) {
      flags |= kHasNumber;
      cells++;
    } else {
      *cells++ = tokenCell(words.tokenOf(fields.takeText(), column));
    }
  }
}

void takeBools(std::span<Record> records, WordReader& words, size_t column, double* cells) {
  for (auto& [fields, flags] : records) {
    if (fields.done()) flags |= kRagged;
    const Field field = fields.done() ? Field{} : fields.takeText();
    const uint64_t word = field.text.size() <= 5 ? caseFolded(field.text) : 0;
    const bool isTrue = word == caseFolded("true"), isBool = isTrue | (word == caseFolded("false"));
    if (isBool) flags |= kHasNumber;
    *cells++ = isBool ? isTrue : tokenCell(words.tokenOf(field, column));
  }
}

bool isNumeral(std::string_view field) {
  return isDigit(field.back()) && field.find_first_not_of("-.0123456789") == field.npos;
}

void takeTexts(std::span<Record> records, const WordReader& words, std::string_view text, bool isFirst,
               bool isMixed, double* cells) {
  for (auto& [fields, flags] : records) {
    FieldSpan fieldSpan{};
    if (fields.done()) {
      flags |= kRagged;
    } else if (const Field field = fields.takeText(); !words.isMissing(field.text)) {
      fieldSpan = spanOf(field, text);
      if (isMixed) flags |= isNumeral(field.text) ? kHasNumber : kSuspect;
      if (isFirst && mayBeTotal(field.text)) flags |= kSuspect;
    }
    std::memcpy(cells++, &fieldSpan, sizeof fieldSpan);
  }
}

}  // namespace

std::vector<uint32_t> splitFields(std::string_view record, char separator) {
  if (record.empty()) return {0, 0};
  std::vector<uint32_t> spans;
  const char* const end = record.data() + record.size();
  for (FieldCursor fields(record.data(), end, end, separator); !fields.done();) {
    for (const uint32_t number : spanOf(fields.takeText(), record)) spans.push_back(number);
  }
  return spans;
}

std::vector<uint32_t> parseRecords(std::string_view text, std::span<const uint32_t> records,
                                   const TextFormat& format, const ParsedCells& parsed) {
  const size_t rows = parsed.recordFlags.size();
  const size_t columns = format.modes.size();
  Tokens tokens;
  parallelBlocks(rows, std::max(kRowsTogether, kCellsPerTask / columns), [&](size_t begin, size_t end) {
    WordReader words(text, format, tokens);
    std::vector<Record> group;
    for (size_t first = begin; first < end; first += kRowsTogether) {
      group.clear();
      for (size_t row = first; row < std::min(end, first + kRowsTogether); row++) {
        const FieldCursor fields(text.data() + records[2 * row], text.data() + records[2 * row + 1],
                                 text.data() + text.size(), format.separator);
        group.push_back({fields, fields.startsWith('#') ? unsigned{kSuspect} : 0});
      }
      for (size_t column = 0; column < columns; column++) {
        double* const cells = &parsed.cells[column * rows + first];
        const uint8_t mode = format.modes[column];
        if (mode == kDoubles)
          takeNumbers<false>(group, words, column, cells);
        else if (mode == kIntegers)
          takeNumbers<true>(group, words, column, cells);
        else if (mode == kBools)
          takeBools(group, words, column, cells);
        else
          takeTexts(group, words, text, column == 0, mode == kMixed, cells);
      }
      for (size_t row = first; const auto& [fields, flags] : group) {
        parsed.recordFlags[row++] = static_cast<uint8_t>(hasMoreValues(fields) ? flags | kRagged : flags);
      }
    }
    const std::lock_guard lock(tokens.mutex);
    for (size_t column = 0; column < columns; column++) parsed.hasTokens[column] |= words.hasTokens[column];
  });
  return std::move(tokens.spans);
}

}  // namespace separatrix
