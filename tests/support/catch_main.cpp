#define CATCH_CONFIG_RUNNER  // version 2 compiles its implementation into the file that defines this
#include "support/catch.hpp"

int main(int argc, char* argv[]) { return Catch::Session().run(argc, argv); }
