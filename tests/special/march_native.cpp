// Built with -march=native, and linked with march_plain.cpp.

#include "smoke_kernels.hpp"

int native_failures() { return smoke::kernel_failures(); }
