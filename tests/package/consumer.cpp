// A user's first program, built once for each way of getting the library.

#include <oriel/oriel.hpp>
#include <oriel/version.hpp>

#include <cstdio>
#include <vector>

int main() {
  const std::vector<double> values{1, 9, 2, 8, 3};
  const auto medians = oriel::rolling(values, oriel::rows::centered(3), oriel::median());
  std::printf("oriel %d.%d.%d\n", ORIEL_VERSION_MAJOR, ORIEL_VERSION_MINOR, ORIEL_VERSION_PATCH);
  return medians == std::vector<double>{5, 2, 8, 3, 5.5} ? 0 : 1;
}
