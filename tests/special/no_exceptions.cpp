// Built with -fno-exceptions -fno-rtti, under which an error aborts.

#include <csignal>
#include <cstdlib>
#include <vector>

#include "smoke_engines.hpp"

extern "C" void exit_with_success(int /*signal*/) { std::_Exit(EXIT_SUCCESS); }

int main() {
  const std::vector times{2, 1};
  const std::vector values{1.0, 2.0};
  if (smoke::engine_failures() == 0 && oriel::check(times, values).has_value() &&
      std::signal(SIGABRT, exit_with_success) != SIG_ERR) {
    static_cast<void>(oriel::series{times, values});
  }
  return EXIT_FAILURE;
}
