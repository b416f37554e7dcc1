# 64-bit Windows with mingw-w64. Every file sees <windows.h> and its macros first, as Windows programs do.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
set(CMAKE_CXX_FLAGS_INIT "-Wa,-mbig-obj -include windows.h")
