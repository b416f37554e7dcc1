// The texts by which a checkpoint says what it was saved from. They are stored, so their form is fixed.
#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <oriel/checkpoint/archive.hpp>
#include <oriel/protocol/saving.hpp>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

namespace oriel::detail {

/// Words with a space between them.
class sentence {
 public:
  [[nodiscard]] const std::string& text() const { return text_; }

  ORIEL_DETAIL_COLD void add(std::string_view word) {
    const bool opens = text_.empty() || text_.back() == '(' || text_.back() == '[' || text_.back() == '{';
    if (!opens) text_ += ' ';
    text_ += word;
  }

  /// Adds to the last word.
  ORIEL_DETAIL_COLD void extend(std::string_view ending) { text_ += ending; }

 private:
  std::string text_;
};

/// What `describe(words)` is given.
class description : public sentence {
 public:
  explicit description(format_version version = format_version::current) : format_(version) {}

  [[nodiscard]] format_version format() const { return format_; }

  void operator()(const auto&... items) { (say(items), ...); }

 private:
  template <class T>
  void words_of(const T& item) {
    if constexpr (changed_words<T, description>) {
      if (format_ == format_version::one) return describe_format_1(*this, item);
    }
    item.describe(*this);
  }

  template <class T>
  ORIEL_DETAIL_COLD void say([[maybe_unused]] const T& item) {
    if constexpr (requires { item.describe(*this); }) {
      add("(");
      words_of(item);
      extend(")");
    } else if constexpr (std::constructible_from<std::string, const T&>) {
      add(std::string(item));
    } else if constexpr (std::floating_point<T>) {
      std::array<char, 32> digits{};
      std::snprintf(digits.data(), digits.size(), "%.17g", static_cast<double>(item));
      for (char& each : digits) each = each == ',' ? '.' : each;  // whatever the locale
      add(digits.data());
    } else if constexpr (std::is_enum_v<T> || std::is_signed_v<T>) {
      add(detail::spelled(static_cast<std::int64_t>(item)));
    } else if constexpr (std::integral<T>) {
      add(detail::spelled(static_cast<std::uint64_t>(item)));
    } else if constexpr (chrono_type<T>) {
      (*this)(time_traits<T>::count(item), "x", time_traits<T>::period::num, "/",
              time_traits<T>::period::den);
    } else if constexpr (optional_cell<T>) {
      item ? say(*item) : add("none");
    } else {
      add("?");
    }
  }

  format_version format_;
};

/// Spells a type's layout. Integers in a state have no `Widths`, since those of `std::size_t` differ.
template <bool Strict, bool Widths>
class layout_text : public archive_base<layout_text<Strict, Widths>, Strict>, public sentence {
 public:
  static constexpr bool loading = false;
  static constexpr bool describing = true;

  explicit layout_text(format_version version) : archive_base<layout_text, Strict>(version) {}

  template <plain_number T>
  void number(const T& /*value*/) {
    if constexpr (std::same_as<T, bool> || std::same_as<T, char>) {
      add(std::same_as<T, bool> ? "bool" : "char");
    } else if constexpr (std::floating_point<T>) {
      add(std::same_as<T, float> ? "float" : std::same_as<T, double> ? "double" : "long_double");
    } else if constexpr (std::same_as<T, wchar_t>) {
      add("uint");
    } else {
      const bool has_width = Widths || (one_byte<T> && this->format() != format_version::one);
      add(std::is_signed_v<T> ? "int" : "uint");
      if (has_width) extend(detail::spelled(8 * sizeof(T)));
    }
  }

  /// Standard libraries count days, and other units, in integers of different widths.
  template <class Count>
  void count(Count value, std::intmax_t numerator, std::intmax_t denominator) {
    if (std::signed_integral<Count> && sizeof(Count) > 1 && this->format() != format_version::one) {
      add("int");
    } else {
      (*this)(value);
    }
    add(detail::spelled(numerator));
    extend("/");
    extend(detail::spelled(denominator));
  }

  /// A type may hold others of its own kind, so the spelling stops at some depth.
  void group(const char* opening, const char* closing, auto parts) {
    constexpr std::size_t deepest = 12;
    add(opening);
    if (++depth_ <= deepest) parts();
    --depth_;
    extend(closing);
  }

 private:
  std::size_t depth_ = 0;
};

template <bool Strict, bool Widths = false, class T>
std::string layout_of_item(T item, format_version version = format_version::current) {
  layout_text<Strict, Widths> text(version);
  text(item);
  return text.text();
}

template <bool Strict, bool Widths, class T>
std::string layout_of_type(format_version version = format_version::current) {
  layout_text<Strict, Widths> text(version);
  text.template with_blank<T>([&](auto& blank) { text(blank); });
  return text.text();
}

}  // namespace oriel::detail
