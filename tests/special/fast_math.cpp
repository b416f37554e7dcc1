// Built with -ffast-math, under which missing values must still be recognised.

#include "smoke_engines.hpp"
#include "smoke_kernels.hpp"

int main() { return smoke::kernel_failures() + smoke::engine_failures(); }
