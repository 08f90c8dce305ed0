#include <algorithm>
#include <stdexcept>
#include <string>

#include "bindings/binding.h"
#include "kernels/processor.h"
#include "kernels/threads.h"

namespace separatrix {
namespace {

struct Entry {
  const char* name;
  Napi::Value (*function)(const Napi::CallbackInfo&);
};

std::vector<Entry>& entries() {
  static std::vector<Entry> all;
  return all;
}

// These are the arrays of the call that is under way.
thread_local std::vector<Argument> outputs, checkedArrays;

Napi::Object initialise(Napi::Env env, Napi::Object exports) {
  for (const Entry entry : entries()) {
    const auto guarded = [entry](const Napi::CallbackInfo& info) {
      outputs.clear();
      checkedArrays.clear();
      try {
        return entry.function(info);
      } catch (const std::bad_alloc&) {
        // The message is in V8's words, which contract/errors.ts knows.
        throw Napi::Error::New(info.Env(), "Failed to allocate memory");
      } catch (const std::exception& error) {
        throw Napi::Error::New(info.Env(), std::string(entry.name) + ": " + error.what());
      }
    };
    require(!exports.Has(entry.name), "each kernel to have its own name");
    exports.Set(entry.name, Napi::Function::New(env, guarded, entry.name));
  }
  return exports;
}

void setThreads(int count) {
  require(count >= 1 && count <= 1024, "1 to 1024 threads");
  setThreadCount(count);
}

const Export exported[] = {{"bestInstructionSet", bind<bestInstructionSet>},
                           {"setThreads", bind<setThreads>},
                           {"threadCount", bind<threadCount>}};

}  // namespace

Export::Export(const char* name, Napi::Value (*function)(const Napi::CallbackInfo&)) {
  entries().push_back({name, function});
}

void require(bool holds, const char* expectation) {
  if (!holds) throw std::invalid_argument(std::string("expected ") + expectation);
}

void requireIndices(std::span<const uint32_t> indices, size_t count) {
  parallelBlocks(indices.size(), 1 << 18, [&](size_t begin, size_t end) {
    uint32_t maxIndex = 0;
    for (const uint32_t index : indices.subspan(begin, end - begin)) maxIndex = std::max(maxIndex, index);
    require(maxIndex < count, "indices in range");
  });
}

void requireApart(const Argument& array, bool isOutput, bool mayHoldIndices) {
  if (array.bytes.empty()) return;
  const auto clashes = [&array](const Argument& other) {
    const auto [a, b] = std::pair(array.bytes, other.bytes);
    const bool inPlace = array.floatSize > 0 && array.floatSize == other.floatSize && a.data() == b.data() &&
                         a.size() == b.size();
    return a.data() < b.data() + b.size() && b.data() < a.data() + a.size() && !inPlace;
  };
  const bool isChecked = !isOutput || mayHoldIndices;
  require(!(isOutput && std::any_of(checkedArrays.begin(), checkedArrays.end(), clashes)) &&
              !(isChecked && std::any_of(outputs.begin(), outputs.end(), clashes)),
          "outputs that overlap no input, and no other array of whole numbers");
  if (isOutput) outputs.push_back(array);
  if (isChecked) checkedArrays.push_back(array);
}

NODE_API_MODULE(separatrix, initialise)

}  // namespace separatrix
