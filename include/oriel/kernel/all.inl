// Every kernel, for the instruction set of the enclosing namespace. They hold no lambdas, which would
// not inherit that target.

/// Finds this namespace's kernels by argument-dependent lookup.
struct kernels {};

// clang-format off
#include <oriel/kernel/lanes.inl>
#include <oriel/kernel/instructions.inl>
#include <oriel/kernel/stretches.inl>
#include <oriel/kernel/grid.inl>
#include <oriel/kernel/sorted_frame.inl>
#include <oriel/kernel/narrow.inl>
#include <oriel/kernel/sort.inl>
#include <oriel/kernel/rank.inl>
#include <oriel/kernel/rank_set.inl>
#include <oriel/kernel/slide.inl>
#include <oriel/kernel/presence.inl>
#include <oriel/kernel/scan.inl>
// clang-format on
