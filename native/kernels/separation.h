// These measure how well a histogram separates two classes. The ranking and the screen of pairs share these.
#pragma once

#include <cstddef>

namespace separatrix {

// They are in the order of MEASURES in the contract.
enum class Measure { kGain, kGini, kSeparation, kAuc };

// Scores `count` histograms at once. Each class's weight in a level of a histogram is at
// [level * count + histogram], and is not negative. The classes count equally, whatever their totals.
void scoreHistograms(Measure measure, const float* background, const float* signal, size_t levels,
                     size_t count, float* scores);

}  // namespace separatrix
