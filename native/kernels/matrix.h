#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

namespace separatrix {

// One array for each feature, all of one length.
using FloatColumns = std::vector<std::span<const float>>;

// A matrix that is read one element at a time, so that swapping its steps transposes it.
struct Strided {
  const float* data;
  size_t rowStep, columnStep;
};

// The width of a product is a multiple of this, which every instruction set's vectors divide.
inline constexpr size_t kWidthStep = 16;

inline size_t paddedWidth(size_t width) { return (width + kWidthStep - 1) / kWidthStep * kWidthStep; }

// Uninitialised floats that start on a cache line, as a vector that straddles two loads at half the speed.
class Scratch {
 public:
  explicit Scratch(size_t count) : storage_(new Line[paddedWidth(count) / kWidthStep]) {}
  float* data() const { return reinterpret_cast<float*>(storage_.get()); }

 private:
  struct alignas(64) Line {
    float values[kWidthStep];
  };
  std::unique_ptr<Line[]> storage_;
};

// product[height × width] = left[height × depth] · right[depth × width], on the calling thread. Each element
// is summed in order of depth, so it does not depend on where in the matrices its row and column are.
void multiply(Strided left, const float* right, float* product, size_t height, size_t depth, size_t width);

// Copies events from `begin` on into block[feature × width], with zeros past the last event.
void packEvents(const FloatColumns& columns, size_t begin, size_t width, float* block);

// The same as doubles, for arithmetic that exports must match. A sum for each of so many events fits in
// registers.
inline constexpr size_t kDoubleEvents = 32;
std::vector<double> packDoubles(const FloatColumns& columns, size_t begin);

// sums[left × right] = Σ weight · left · right over events. With no `right` it is `left`; with no weights, 1.
void crossProducts(const FloatColumns& left, const FloatColumns& right, std::span<const float> weights,
                   std::span<double> sums);

// Each output is a row of the matrix times the event's inputs. It is summed in order, in double, so that a
// threshold on it falls alike on every processor and in every export.
void project(std::span<const double> matrix, const FloatColumns& inputs,
             const std::vector<std::span<float>>& outputs);

}  // namespace separatrix
