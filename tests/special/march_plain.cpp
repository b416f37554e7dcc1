// Built for the baseline CPU. The linker keeps one copy of each inline function that this file and
// march_native.cpp share, so the two must agree on what every one of them does.

#include "smoke_kernels.hpp"

int native_failures();

int main() { return smoke::kernel_failures() + native_failures(); }
