#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace trial {

/// The source of every random decision: a seed for the tests, the input's bytes for the fuzzer.
/// It uses no standard distribution, so a seed means the same case on every platform.
class choices {
 public:
  explicit choices(std::uint64_t seed) : state_(seed) {}
  explicit choices(std::span<const std::uint8_t> script) : script_(script) {}

  /// A number in [0, bound).
  std::uint64_t below(std::uint64_t bound) {
    if (script_.empty()) {
      return next() % bound;
    }
    std::uint64_t drawn = 0;
    for (std::uint64_t left = bound - 1; left != 0 && !script_.empty(); left >>= 8U) {
      drawn = (drawn << 8U) | script_.front();
      script_ = script_.subspan(1);
    }
    state_ = (state_ * 31) + drawn;
    return drawn % bound;
  }

  /// A number in [low, high].
  std::int64_t between(std::int64_t low, std::int64_t high) {
    return low + static_cast<std::int64_t>(below(static_cast<std::uint64_t>(high - low) + 1));
  }

  bool one_in(std::uint64_t chances) { return below(chances) == chances - 1; }

  template <class T>
  T among(std::initializer_list<T> options) {
    return options.begin()[below(options.size())];
  }

  template <class T>
  void shuffle(std::vector<T>& items) {
    for (std::size_t left = items.size(); left > 1; --left) {
      std::swap(items[left - 1], items[below(left)]);
    }
  }

 private:
  // SplitMix64.
  std::uint64_t next() {
    state_ += 0x9e3779b97f4a7c15U;
    std::uint64_t mixed = state_;
    mixed = (mixed ^ (mixed >> 30U)) * 0xbf58476d1ce4e5b9U;
    mixed = (mixed ^ (mixed >> 27U)) * 0x94d049bb133111ebU;
    return mixed ^ (mixed >> 31U);
  }

  std::uint64_t state_ = 0;
  std::span<const std::uint8_t> script_;
};

/// The first fault that `try_once` finds in a subject, with its seed, or nothing.
template <class Subject>
std::string first_fault(const Subject& subject, std::uint64_t rounds) {
  for (std::uint64_t seed = 0; seed < rounds; ++seed) {
    choices draw(seed);
    if (const std::string fault = try_once(subject, draw); !fault.empty()) {
      return "seed " + std::to_string(seed) + ": " + fault;
    }
  }
  return "";
}

}  // namespace trial
