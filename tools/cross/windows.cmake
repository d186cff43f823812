# The toolchain for Windows on x86-64: MinGW-w64, and Wine to run what it builds.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR x86_64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-win32)
set(CMAKE_RC_COMPILER x86_64-w64-mingw32-windres)
set(CMAKE_CROSSCOMPILING_EMULATOR wine)

# Keeps out GCC's list of vector intrinsics, which nothing uses: reading it took half of the build.
set(CMAKE_C_FLAGS_INIT -D_X86INTRIN_H_INCLUDED)

# Nothing that is built may need MinGW's own DLLs.
set(CMAKE_EXE_LINKER_FLAGS_INIT -static-libgcc)
set(CMAKE_SHARED_LINKER_FLAGS_INIT -static-libgcc)
set(CMAKE_MODULE_LINKER_FLAGS_INIT -static-libgcc)

include(${CMAKE_CURRENT_LIST_DIR}/root.cmake)
