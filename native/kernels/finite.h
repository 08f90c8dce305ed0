#pragma once

#include <span>

namespace separatrix {

bool hasInfinity(std::span<const float> values);

// For float and double.
template <class T>
bool hasNaN(std::span<const T> values);

}  // namespace separatrix
