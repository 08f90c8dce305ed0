// Takes columns of numbers from an Arrow file's buffers to the pages of a Parquet part. Each is read,
// unpacked, closed up and written while it is in the processor's cache.
#pragma once

#include "kernels/events/stored.h"

namespace separatrix {

enum class Packing { kNone, kLz4Frame, kZstd };

struct FileSpan {
  uint64_t offset, bytes;
};

// Of any type but bool. The validity has a bit set for each value that is present, or has no bytes.
struct NumberBuffers {
  StoredType type;
  FileSpan validity, values;
};

// Some columns of a record batch. The path is UTF-8.
struct BatchBuffers {
  std::string path;
  Packing packing;
  uint32_t rows;
  std::vector<NumberBuffers> columns;
};

inline constexpr size_t kPageRows = 1 << 17;

// Writes each column's pages, of kPageRows rows but for the last, end to end into room in a file that exists.
// It gives three numbers for each: where its values start, where it ends, and how many values are present.
// For a failure to write it gives only `errno`, and for damage, or too little room, nothing.
std::vector<double> writePages(const BatchBuffers& batch, const std::string& target, FileSpan room);

}  // namespace separatrix
