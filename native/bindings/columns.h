#pragma once

#include "bindings/binding.h"

namespace separatrix {

// Gives the number of events in columns that must all be as long.
template <class Value>
size_t eventCount(const std::vector<std::span<Value>>& columns) {
  require(!columns.empty(), "at least one column");
  for (const auto& column : columns) require(column.size() == columns[0].size(), "columns of one length");
  return columns[0].size();
}

}  // namespace separatrix
