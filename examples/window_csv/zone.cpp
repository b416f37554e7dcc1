#include "zone.hpp"

#include "failure.hpp"

namespace window_csv {

using std::chrono::sys_seconds;

zone::zone(const std::string& name) {
  if (!cctz::load_time_zone(name, &rules_)) {
    throw failure("\"{}\" is not a known time zone; write a name such as Europe/Berlin or UTC", name);
  }
}

zone::era zone::get_info(sys_seconds time) const {
  era found{offset_at(time), sys_seconds::min(), sys_seconds::max()};
  cctz::time_zone::civil_transition change;
  if (rules_.prev_transition(time + std::chrono::seconds{1}, &change))
    found.begin = rules_.lookup(change.to).trans;
  if (rules_.next_transition(time, &change)) found.end = rules_.lookup(change.to).trans;
  return found;
}

bool zone::is_utc() const {
  const era found = get_info({});
  return found.offset.count() == 0 && found.begin == sys_seconds::min() && found.end == sys_seconds::max();
}

wall_time zone::from_wall_clock(instant wall_clock) const {
  const auto second = std::chrono::floor<std::chrono::seconds>(wall_clock);
  const auto found = rules_.lookup(cctz::civil_second{} + second.time_since_epoch().count());
  if (found.kind == cctz::time_zone::civil_lookup::SKIPPED)
    throw failure("never happened in {}, where the clocks changed; write it with an offset", name());
  return {found.pre + (wall_clock - second), found.post - found.pre};
}

instant zone::start_of_day(instant midnight) const {
  return cctz::convert(cctz::civil_second{} + midnight.time_since_epoch() / std::chrono::seconds{1}, rules_);
}

std::shared_ptr<const zone> zone_named(const std::string& name) {
  return name.empty() ? nullptr : std::make_shared<const zone>(name);
}

}  // namespace window_csv
