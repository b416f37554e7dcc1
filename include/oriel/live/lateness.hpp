// How far out of order rows may come, and what becomes of those that come later still.
#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <oriel/core/length.hpp>
#include <oriel/window/options.hpp>

namespace oriel {
namespace detail {

/// The options of a lateness. `Length` is a `quantity` as they were given, and `ticks` in a stream.
template <class Length>
struct lateness_options {
  bool is_given = false;             // else a row that goes back in time is an error
  std::optional<Length> lateness{};  // empty for `unbounded`
  std::optional<Length> max_ahead{};
  std::optional<Length> max_lead{};
  std::optional<Length> expire_after{};
  std::optional<Length> revise_for{};
  bool adjusts = false;
  bool per_key = false;
  bool unique = false;

  /// The same options, with `convert` applied to each length.
  template <class Other>
  [[nodiscard]] lateness_options<Other> with_lengths(auto convert) const {
    const auto each = [&](const std::optional<Length>& given) {
      return given ? std::optional<Other>(convert(*given)) : std::nullopt;
    };
    return {is_given,         each(lateness), each(max_ahead), each(max_lead), each(expire_after),
            each(revise_for), adjusts,        per_key,         unique};
  }

  void describe(auto& words) const {
    if (!is_given) return words("none");
    lateness ? words(*lateness) : words("unbounded");
    if (adjusts) words("adjust");
    if (per_key) words("per_key");
    if (max_ahead) words("max_ahead", *max_ahead);
    if (max_lead) words("max_lead", *max_lead);
    if (expire_after) words("expire_after", *expire_after);
    if (revise_for) words("revise_for", *revise_for);
    if (unique) words("unique");
  }
};

using tolerance = lateness_options<ticks>;

/// A stream has the code for `unique` and for `revise_for` only if its rule's type says so. `Family` is that
/// of its lengths, and is absent for `unbounded`.
template <bool Unique, bool Revises, family... Family>
class lateness_rule {
 public:
  static constexpr bool may_be_unique = Unique;
  static constexpr bool may_revise = Revises;

  /// No lateness, for a program that learns only at run time whether it has one.
  constexpr lateness_rule() = default;
  constexpr explicit lateness_rule(const lateness_options<quantity>& options) : options_(options) {}

  /// Any rule converts to one whose type allows more.
  template <bool OtherUnique, bool OtherRevises, family... OtherFamily>
    requires((Unique || !OtherUnique) && (Revises || !OtherRevises) && (((OtherFamily == Family) && ...)))
  constexpr lateness_rule(const lateness_rule<OtherUnique, OtherRevises, OtherFamily...>& other)
      : options_(other.options()) {}

  template <bool OtherUnique, bool OtherRevises>
    requires((Unique || !OtherUnique) && (Revises || !OtherRevises) && sizeof...(Family) > 0)
  constexpr lateness_rule(const lateness_rule<OtherUnique, OtherRevises>& other)
      : options_(other.options()) {}

  /// Moves a late row up to the watermark in place of dropping it.
  [[nodiscard]] constexpr lateness_rule adjust() const { return lateness_rule(with(&options_type::adjusts)); }

  /// The shared clock then closes no window, so that other keys never make a key's rows late.
  [[nodiscard]] constexpr lateness_rule per_key() const {
    return lateness_rule(with(&options_type::per_key));
  }

  /// Drops a row that is further than this past its key's watermark.
  [[nodiscard]] constexpr lateness_rule max_ahead(auto lead) const {
    return lateness_rule(with(&options_type::max_ahead, lead, "max_ahead"));
  }

  /// Drops a row that is further than this past both the shared clock and its key's own.
  [[nodiscard]] constexpr lateness_rule max_lead(auto lead) const {
    return lateness_rule(with(&options_type::max_lead, lead, "max_lead"));
  }

  /// Erases a key once the shared clock is more than this past its last row.
  [[nodiscard]] constexpr lateness_rule expire_after(auto silence) const {
    return lateness_rule(with(&options_type::expire_after, silence, "expire_after"));
  }

  /// Keeps a row that is at most this far behind its watermark, and gives the windows that it changes again.
  [[nodiscard]] constexpr auto revise_for(auto age) const {
    return lateness_rule<Unique, true, Family...>(with(&options_type::revise_for, age, "revise_for"));
  }

  /// A row with the key and time of one that was kept replaces it.
  [[nodiscard]] constexpr auto unique() const {
    return lateness_rule<true, Revises, Family...>(with(&options_type::unique));
  }

  [[nodiscard]] constexpr const lateness_options<quantity>& options() const { return options_; }

  /// Whether it is `lateness(0)`, with no option.
  [[nodiscard]] constexpr bool is_plain_zero() const {
    const auto& [is_given, lateness, max_ahead, max_lead, expire_after, revise_for, adjusts, per_key,
                 unique] = options_;
    return lateness && lateness->count == 0 &&
           !(max_ahead || max_lead || expire_after || revise_for || adjusts || per_key || unique);
  }

  template <class Time>
  [[nodiscard]] tolerance in_ticks() const {
    (require_family<family_of<Time>, Family>(), ...);
    require(!(options_.adjusts && options_.unique),
            "adjust gives late rows one time, so under unique they would replace each other; use revise_for");
    return options_.template with_lengths<ticks>(
        [](const quantity& each) { return clamped_ticks<Time>(each); });
  }

 private:
  using options_type = lateness_options<quantity>;

  [[nodiscard]] constexpr options_type given_options() const {
    require(options_.is_given, "this option needs a lateness; start from lateness(...)");
    return options_;
  }

  [[nodiscard]] constexpr options_type with(bool options_type::* option) const {
    options_type changed = given_options();
    changed.*option = true;
    return changed;
  }

  template <class Length>
  [[nodiscard]] constexpr options_type with(std::optional<quantity> options_type::* option, Length size,
                                            const char* name) const {
    (require_family<Family, family_of<Length>>(), ...);
    require_not_negative(length_of(size), name);
    options_type changed = given_options();
    changed.*option = std::optional(length_of(size));
    return changed;
  }

  options_type options_;
};

template <class T>
inline constexpr bool is_lateness = false;
template <bool Unique, bool Revises, family... Family>
inline constexpr bool is_lateness<lateness_rule<Unique, Revises, Family...>> = true;

template <class T>
concept stream_lateness = is_lateness<T>;

template <class T>
concept stream_policy = !is_lateness<T>;

}  // namespace detail

/// Holds the watermark `allowed` behind the clock. Rows within it are put in order.
///
///     make_stream<Time, double>(lateness(2s).revise_for(1h), tumbling(1min), avg())
template <class Length>
[[nodiscard]] constexpr auto lateness(Length allowed) {
  using namespace detail;
  require_not_negative(length_of(allowed), "lateness");
  return lateness_rule<false, false, family_of<Length>>({.is_given = true, .lateness = length_of(allowed)});
}

/// The watermark moves by `advance_to` alone.
[[nodiscard]] constexpr auto lateness(detail::unbounded_t /*allowed*/) {
  return detail::lateness_rule<false, false>({.is_given = true});
}

}  // namespace oriel
