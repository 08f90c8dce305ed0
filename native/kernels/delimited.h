// Splits delimited text into records and fields. A separator of ' ' stands for any run of spaces and tabs.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace separatrix {

// Pairs of a record's first byte and the number of line ends before it, then one more pair for where the last
// record stops. A record is a line, unless a quoted field holds line ends. Unless `complete`, the text goes
// on.
std::vector<uint32_t> findRecords(std::string_view text, char separator, size_t most, bool complete);

// Pairs of each field's first byte and end, with its quotes and without the spaces around it.
std::vector<uint32_t> splitFields(std::string_view record, char separator);

// Beside the Marks of a record's numbers.
enum RecordFlag : uint8_t { kHasNumber = 16, kOtherWidth = 32, kStartsWithHash = 64 };

// A cell holds a double, or the bits of an integer from 0 to about 9e18, or always a token.
enum ColumnMode : uint8_t { kDoubles, kIntegers, kText };

struct ParsedCells {
  // Column after column. An empty field, nan, NaN or NA is NaN. Any other that is not a plain number is a
  // token: a NaN whose low 32 bits count from 1 into `tokens`.
  std::span<double> cells;
  // Pairs of first byte and end. Equal fields near each other share a token.
  std::span<uint32_t> tokens;
  std::span<uint8_t> recordFlags;
  // For each column.
  std::span<uint8_t> hasTokens;
};

// Returns the number of tokens.
uint32_t parseRecords(std::string_view text, std::span<const uint32_t> records, char separator,
                      std::span<const uint8_t> modes, const ParsedCells& parsed);

}  // namespace separatrix
