// Picking 1% of 40 million rows, beside the standard library's Bernoulli distribution.
#include <random>
#include <ranges>

#include "harness.hpp"

namespace bench {
namespace {

constexpr std::size_t population = 40'000'000;

std::vector<std::size_t> bernoulli_picks(const readings& /*data*/) {
  std::mt19937_64 random(1);
  std::bernoulli_distribution picks(0.01);
  std::vector<std::size_t> picked;
  for (std::size_t row = 0; row < population; ++row) {
    if (picks(random)) picked.push_back(row);
  }
  return picked;
}

void beside_bernoulli(const std::string& name, auto sampler) {
  measure(
      name,
      [=](const readings& /*data*/) { return oriel::sample(std::views::iota(0, int{population}), sampler); },
      population);
  compare(name, "sample/std_bernoulli");
}

}  // namespace

void add_sampling() {
  measure("sample/std_bernoulli", bernoulli_picks, population);
  beside_bernoulli("sample/uniform", oriel::sampling::uniform(0.01, 1));
  beside_bernoulli("sample/modulus", oriel::sampling::modulus(100));
}

}  // namespace bench
