// Turns records of delimited text into cells. A separator of ' ' stands for any run of spaces and tabs.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace separatrix {

// A field's span is two numbers: its first byte, and its length in the text without its quotes and the
// spaces around it. This is added to the length if quotes within it are written twice.
inline constexpr uint32_t kHasDoubledQuotes = 1u << 31;

// This holds the span of each field.
std::vector<uint32_t> splitFields(std::string_view record, char separator);

// Beside the Marks of a record's numbers. A suspect record has a word or a # that suggests that it is no row.
enum RecordFlag : uint8_t { kHasNumber = 16, kRagged = 32, kSuspect = 64 };

// A cell holds a double, the bits of an integer from 0 to about 9e18, 1 or 0 for true or false, or its
// field's span. A mixed column is text in which numbers are expected.
enum ColumnMode : uint8_t { kDoubles, kIntegers, kBools, kText, kMixed };

struct TextFormat {
  char separator;
  std::span<const uint8_t> modes;
  // Beside an empty field, the words for a missing value, in lower case and of up to eight bytes.
  std::vector<std::string_view> missing;
};

struct ParsedCells {
  // Column after column. A missing number is NaN, and missing text has no length. Among numbers, a field that
  // is not a plain one is a token: a NaN whose low 32 bits count from 1 into the tokens.
  std::span<double> cells;
  std::span<uint8_t> recordFlags;
  // Each column has one.
  std::span<uint8_t> hasTokens;
};

// `records` are pairs of first byte and end. Returns the tokens' spans. Equal fields near each other share
// one.
std::vector<uint32_t> parseRecords(std::string_view text, std::span<const uint32_t> records,
                                   const TextFormat& format, const ParsedCells& parsed);

}  // namespace separatrix
