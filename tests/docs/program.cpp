// The README's program, which must need nothing but the library.
#include "program.inc"
