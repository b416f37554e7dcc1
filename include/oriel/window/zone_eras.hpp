// What a time zone has answered. Some take milliseconds for each answer, so none is asked twice.
#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace oriel::detail {

/// A stretch of time with one offset from UTC, in seconds.
struct era {
  std::int64_t offset;
  std::int64_t begin;
  std::int64_t end;
};

/// Every key and every copy of a window shares one, perhaps from several threads.
class zone_eras {
 public:
  zone_eras() = default;
  zone_eras(const zone_eras&) = delete;
  zone_eras(zone_eras&&) = delete;
  zone_eras& operator=(const zone_eras&) = delete;
  zone_eras& operator=(zone_eras&&) = delete;
  virtual ~zone_eras() = default;

  std::string name = "unnamed";

  [[nodiscard]] virtual era at(std::int64_t time) = 0;
};

/// A checkpoint holds the name, to tell one zone from another.
template <class Zone>
concept named_zone = requires(const Zone& zone) { std::string(zone->name()); };

template <class Zone>
class eras_of final : public zone_eras {
 public:
  explicit eras_of(Zone zone) : zone_(std::move(zone)) {
    if constexpr (named_zone<Zone>) name = std::string(zone_->name());
  }

  [[nodiscard]] era at(std::int64_t time) override {
    {
      const spin_lock lock(busy_);
      if (const auto place = first_ending_after(time); holds(place, time)) return *place;
    }
    const era found = ask(time);
    const spin_lock lock(busy_);
    const auto place = first_ending_after(time);
    if (found.begin <= time && time < found.end && !holds(place, time)) known_.insert(place, found);
    return found;
  }

 private:
  using place_type = std::vector<era>::const_iterator;

  /// It is held only for a search, and some standard libraries have no `std::mutex`.
  class spin_lock {
   public:
    explicit spin_lock(std::atomic_flag& busy) : busy_(&busy) {
      while (busy_->test_and_set(std::memory_order_acquire)) {
      }
    }
    spin_lock(const spin_lock&) = delete;
    spin_lock(spin_lock&&) = delete;
    spin_lock& operator=(const spin_lock&) = delete;
    spin_lock& operator=(spin_lock&&) = delete;
    ~spin_lock() { busy_->clear(std::memory_order_release); }

   private:
    std::atomic_flag* busy_;
  };

  [[nodiscard]] era ask(std::int64_t time) const {
    using std::chrono::seconds;
    const auto info = zone_->get_info(std::chrono::sys_seconds(seconds(time)));
    return {seconds(info.offset).count(), seconds(info.begin.time_since_epoch()).count(),
            seconds(info.end.time_since_epoch()).count()};
  }

  [[nodiscard]] place_type first_ending_after(std::int64_t time) const {
    return std::partition_point(known_.begin(), known_.end(),
                                [&](const era& each) { return each.end <= time; });
  }
  [[nodiscard]] bool holds(place_type place, std::int64_t time) const {
    return place != known_.end() && place->begin <= time;
  }

  Zone zone_;
  std::vector<era> known_;  // in order
  std::atomic_flag busy_{};
};

}  // namespace oriel::detail
