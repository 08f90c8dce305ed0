// Like bind, but the function runs on one of Node's background threads, and JavaScript gets a promise. The
// main process calls kernels this way, so that its event loop stays free. The function must not touch
// JavaScript, and nothing may detach its arrays meanwhile.
#pragma once

#include <stdexcept>
#include <tuple>
#include <variant>

#include "bindings/binding.h"

namespace separatrix {

template <class Result, class... Parameters>
class BackgroundCall : public Napi::AsyncWorker {
 public:
  static Napi::Value start(Result (*function)(Parameters...), const Napi::CallbackInfo& info) {
    const auto readAll = [&]<size_t... kIndex>(std::index_sequence<kIndex...>) {
      return Arguments{read<std::decay_t<Parameters>>(info[kIndex])...};
    };
    // Node deletes it once it has finished.
    auto* call = new BackgroundCall(info, function, readAll(std::index_sequence_for<Parameters...>{}));
    call->Queue();
    return call->outcome_.Promise();
  }

 private:
  using Arguments = std::tuple<std::decay_t<Parameters>...>;

  BackgroundCall(const Napi::CallbackInfo& info, Result (*function)(Parameters...), Arguments arguments)
      : AsyncWorker(info.Env()),
        function_(function),
        arguments_(std::move(arguments)),
        given_(Napi::Persistent(Napi::Object::New(info.Env()))),
        outcome_(info.Env()) {
    for (uint32_t i = 0; i < info.Length(); i++) given_.Value().Set(i, info[i]);
  }

  void Execute() override {
    try {
      if constexpr (std::is_void_v<Result>) {
        std::apply(function_, arguments_);
      } else {
        result_ = std::apply(function_, arguments_);
      }
    } catch (const std::bad_alloc&) {
      // The message is in V8's words, which contract/errors.ts knows.
      SetError("Failed to allocate memory");
    }
  }

  void OnOK() override {
    if constexpr (std::is_void_v<Result>) {
      outcome_.Resolve(Env().Undefined());
    } else {
      outcome_.Resolve(toJs(Env(), result_));
    }
  }

  void OnError(const Napi::Error& error) override { outcome_.Reject(error.Value()); }

  Result (*function_)(Parameters...);
  Arguments arguments_;
  std::conditional_t<std::is_void_v<Result>, std::monostate, Result> result_{};
  // Keeps the arrays from the garbage collector.
  Napi::ObjectReference given_;
  Napi::Promise::Deferred outcome_;
};

template <auto kFunction>
Napi::Value bindBackground(const Napi::CallbackInfo& info) {
  return [&]<class Result, class... Parameters>(Result (*function)(Parameters...)) {
    return BackgroundCall<Result, Parameters...>::start(function, info);
  }(kFunction);
}

}  // namespace separatrix
