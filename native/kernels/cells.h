// What is done with one column of a text table, once its rows are known.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace separatrix {

// Gives the number of cells that are not NaN, then the minimum and the maximum of them and 0, then 1 if all
// are whole.
std::vector<double> tallyCells(std::span<const double> cells);

// Writes the fields at some places, each after its length in four bytes, as Parquet stores text. `starts`
// gets where each begins and then where the last ends. A field takes no room if it is not `present`, or
// without those flags if it has no length. `bytes` must have room for them all.
void packTexts(std::string_view text, std::span<const uint32_t> places, std::span<uint32_t> starts,
               std::span<uint8_t> bytes, const uint8_t* present);

}  // namespace separatrix
