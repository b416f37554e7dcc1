// <windows.h> defines macros named min, max, near, far and small, which no header may trip over.

#ifdef _WIN32
#include <windows.h>
#endif

#include <oriel/parallel.hpp>

#include "smoke_engines.hpp"
#include "smoke_kernels.hpp"

int main() { return smoke::kernel_failures() + smoke::engine_failures(); }
