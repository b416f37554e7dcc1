#pragma once

#include <date/tz.h>

#include <stdexcept>
#include <string>

#include "failure.hpp"

namespace window_csv {

/// The zone of that name in the system's zone files; null for no name.
inline const date::time_zone* zone_named(const std::string& name) {
  try {
    return name.empty() ? nullptr : date::locate_zone(name);
  } catch (const std::runtime_error&) {
    throw failure("\"{}\" is not a known time zone; write a name such as Europe/Berlin or UTC", name);
  }
}

}  // namespace window_csv
