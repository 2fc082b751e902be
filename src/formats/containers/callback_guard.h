#pragma once

#include <exception>

namespace sheaf {

// An exception must not pass through the frames of a parser that is written in C. So a callback keeps it, and stops the
// parser with `Parser::stop()`.
template <class Parser>
class CallbackGuard {
 public:
  // The callback for a method. `user` is the Parser, which has this object as its `guard_`.
  template <auto Method, class... Arguments>
  static void call(void* user, Arguments... arguments) {
    auto& parser = *static_cast<Parser*>(user);
    if (parser.guard_.failure_) return;
    try {
      (parser.*Method)(arguments...);
    } catch (...) {
      parser.guard_.failure_ = std::current_exception();
      parser.stop();
    }
  }

  // Call it when the parser has returned.
  void rethrow() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  std::exception_ptr failure_;
};

}  // namespace sheaf
