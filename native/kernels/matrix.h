#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>
#include <vector>

namespace separatrix {

// Each feature has an array, and they are all of one length.
using FloatColumns = std::vector<std::span<const float>>;

// This matrix is read one element at a time, so that swapping its steps transposes it.
template <class Value>
struct StridedOf {
  const Value* data;
  size_t rowStep, columnStep;
};
using Strided = StridedOf<float>;

// The width of a product is a multiple of this, which every instruction set's vectors divide.
inline constexpr size_t kWidthStep = 16;

inline size_t paddedWidth(size_t width) { return (width + kWidthStep - 1) / kWidthStep * kWidthStep; }

// These uninitialised values start on a cache line, as a vector that straddles two loads at half the speed.
template <class Value>
class ScratchOf {
 public:
  explicit ScratchOf(size_t count) : storage_(new Line[paddedWidth(count) / kWidthStep]) {}
  Value* data() const { return reinterpret_cast<Value*>(storage_.get()); }

 private:
  struct alignas(64) Line {
    Value values[kWidthStep];
  };
  std::unique_ptr<Line[]> storage_;
};
using Scratch = ScratchOf<float>;

// product[height × width] = left[height × depth] · right[depth × width], on the calling thread. Each element
// is summed in order of depth, so it does not depend on where in the matrices its row and column are.
template <class Value>
void multiply(StridedOf<Value> left, const Value* right, Value* product, size_t height, size_t depth,
              size_t width);

// Copies events from `begin` on into block[feature × width], with zeros past the last event.
template <class Value>
void packEvents(const FloatColumns& columns, size_t begin, size_t width, Value* block) {
  for (const auto& column : columns) {
    const size_t count = std::min(width, column.size() - begin);
    std::fill(std::copy_n(column.data() + begin, count, block), block + width, Value{0});
    block += width;
  }
}

// sums[left × right] = Σ weight · left · right over events. With no `right` it is `left`; with no weights, 1.
void crossProducts(const FloatColumns& left, const FloatColumns& right, std::span<const float> weights,
                   std::span<double> sums);

// Each output is a row of the matrix times the event's inputs. It is summed in order, in double, so that a
// threshold on it falls alike on every processor and in every export.
void project(std::span<const double> matrix, const FloatColumns& inputs,
             const std::vector<std::span<float>>& outputs);

}  // namespace separatrix
