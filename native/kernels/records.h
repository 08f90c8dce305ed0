#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace separatrix {

// Pairs of a record's first byte and the number of line ends before it, then one more pair for where the last
// record stops. A record is a line, unless a quoted field holds line ends. Unless `complete`, the text goes
// on.
std::vector<uint32_t> findRecords(std::string_view text, char separator, size_t maxRecords, bool complete);

}  // namespace separatrix
