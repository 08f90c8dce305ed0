#pragma once

#include <span>

namespace separatrix {

bool hasInfinity(std::span<const float> values);

}  // namespace separatrix
