#include "kernels/sort.h"

#include "bindings/binding.h"

namespace separatrix {
namespace {

template <class Value>
void checkedArgsort(std::span<const Value> values, std::span<uint32_t> order) {
  require(order.size() == values.size(), "a place for each value");
  argsort(values, order);
}

const Export exported[] = {{"argsortFloat32", bind<checkedArgsort<float>>},
                           {"argsortFloat64", bind<checkedArgsort<double>>},
                           {"argsortUint32", bind<checkedArgsort<uint32_t>>}};

}  // namespace
}  // namespace separatrix
