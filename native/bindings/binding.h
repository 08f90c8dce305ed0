// Turns a C++ function into a function of the addon. Its parameter types say what JavaScript must pass.
//
//   void scale(std::span<float> values, double factor) { ... }
//   const Export exported[] = {{"scale", bind<scale>}};
#pragma once

#include <napi.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

namespace separatrix {

// Throws a JavaScript error unless the expectation holds.
void require(bool holds, const char* expectation);
void requireIndices(std::span<const uint32_t> indices, size_t count);

struct Argument {
  std::span<const std::byte> bytes;
  // This is 0 for whole numbers.
  size_t floatSize;
};
// An output that overlapped an input could change it after it was checked. Only floats may be changed in
// place.
void requireApart(const Argument& array, bool isOutput, bool mayHoldIndices);

// Numbers, booleans, typed arrays as spans, arrays as vectors, null or undefined as an empty optional,
// objects as Fields, and handles as pointers.
template <class T>
struct Read;

template <class T>
T read(Napi::Value value) {
  return Read<T>::from(value);
}

class Fields {
 public:
  explicit Fields(Napi::Object object) : object_(object) {}

  template <class T>
  T get(const char* name) const {
    return read<T>(object_.Get(name));
  }

 private:
  Napi::Object object_;
};

template <>
struct Read<Fields> {
  static Fields from(Napi::Value value) {
    require(value.IsObject(), "an object");
    return Fields(value.As<Napi::Object>());
  }
};

template <>
struct Read<Napi::Value> {
  static Napi::Value from(Napi::Value value) { return value; }
};

template <class T>
requires std::is_arithmetic_v<T>
struct Read<T> {
  static T from(Napi::Value value) {
    if constexpr (std::is_same_v<T, bool>) {
      return value.As<Napi::Boolean>().Value();
    } else {
      const double number = value.As<Napi::Number>().DoubleValue();
      if constexpr (std::is_integral_v<T>) {
        const bool fits = number >= static_cast<double>(std::numeric_limits<T>::min()) &&
                          number < std::ldexp(1.0, std::numeric_limits<T>::digits);
        require(fits && number == std::trunc(number), "a whole number in range");
      }
      return static_cast<T>(number);
    }
  }
};

template <class T>
struct Read<std::span<T>> {
  static std::span<T> from(Napi::Value value) {
    require(value.IsTypedArray(), "a typed array");
    auto array = value.As<Napi::TypedArrayOf<std::remove_const_t<T>>>();
    require(array.TypedArrayType() == Types::kOwn, "a typed array of another type");
    const std::span<T> values(array.Data(), array.ElementLength());
    requireApart({std::as_bytes(values), std::is_floating_point_v<T> ? sizeof(T) : 0}, !std::is_const_v<T>,
                 std::is_integral_v<T> && sizeof(T) > 1);
    return values;
  }

 private:
  struct Types : Napi::TypedArray {
    static constexpr auto kOwn = TypedArrayTypeForPrimitiveType<std::remove_const_t<T>>();
  };
};

template <class T>
struct Read<std::vector<T>> {
  static std::vector<T> from(Napi::Value value) {
    const auto array = value.As<Napi::Array>();
    std::vector<T> items;
    for (uint32_t i = 0, count = array.Length(); i < count; i++) items.push_back(read<T>(array.Get(i)));
    return items;
  }
};

template <class T>
struct Read<std::optional<T>> {
  static std::optional<T> from(Napi::Value value) {
    if (value.IsNull() || value.IsUndefined()) return std::nullopt;
    return read<T>(value);
  }
};

// Each type of handle has a tag, so that one type cannot be passed as another.
template <class T>
const napi_type_tag* tagOf() {
  static const napi_type_tag tag{reinterpret_cast<uintptr_t>(&tag), 0};
  return &tag;
}

template <class T>
struct Read<T*> {
  static T* from(Napi::Value value) {
    const auto handle = value.As<Napi::External<T>>();
    require(value.IsExternal() && handle.CheckTypeTag(tagOf<T>()), "a handle of another type");
    return handle.Data();
  }
};

template <class T>
Napi::Value toJs(Napi::Env env, const T& value) {
  return Napi::Value::From(env, value);
}

// A vector of numbers is copied into a typed array, and any other into an array.
template <class T>
Napi::Value toJs(Napi::Env env, const std::vector<T>& values) {
  if constexpr (std::is_arithmetic_v<T>) {
    auto array = Napi::TypedArrayOf<T>::New(env, values.size());
    std::copy(values.begin(), values.end(), array.Data());
    return array;
  } else {
    auto array = Napi::Array::New(env, values.size());
    for (uint32_t i = 0; i < values.size(); i++) array[i] = toJs(env, values[i]);
    return array;
  }
}

// A unique_ptr becomes a handle, which the garbage collector frees.
template <class T>
Napi::Value toJs(Napi::Env env, std::unique_ptr<T>&& owned) {
  const auto handle = Napi::External<T>::New(env, owned.release(), [](Napi::Env, T* data) { delete data; });
  handle.TypeTag(tagOf<T>());
  return handle;
}

template <class Result, class... Parameters>
Napi::Value call(Result (*function)(Parameters...), const Napi::CallbackInfo& info) {
  const auto invoke = [&]<size_t... kIndex>(std::index_sequence<kIndex...>) {
    return function(read<std::decay_t<Parameters>>(info[kIndex])...);
  };
  if constexpr (std::is_void_v<Result>) {
    invoke(std::index_sequence_for<Parameters...>{});
    return info.Env().Undefined();
  } else {
    return toJs(info.Env(), invoke(std::index_sequence_for<Parameters...>{}));
  }
}

template <auto kFunction>
Napi::Value bind(const Napi::CallbackInfo& info) {
  return call(kFunction, info);
}

// Making one adds a function to the addon.
struct Export {
  Export(const char* name, Napi::Value (*function)(const Napi::CallbackInfo&));
};

}  // namespace separatrix
