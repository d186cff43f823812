# The toolchain for Linux on arm64, and qemu to run what it builds.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)
set(CMAKE_LIBRARY_ARCHITECTURE aarch64-linux-gnu)

set(libraries $ENV{DIECAST_CROSS_ROOT}/usr/lib/aarch64-linux-gnu)
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64 -L /usr/aarch64-linux-gnu
                                  -E LD_LIBRARY_PATH=${libraries})
set(headers $ENV{DIECAST_CROSS_ROOT}/usr/include)
set(CMAKE_C_FLAGS_INIT "-isystem \"${headers}\" -isystem \"${headers}/aarch64-linux-gnu\"")
set(CMAKE_EXE_LINKER_FLAGS_INIT "\"-Wl,-rpath-link,${libraries}\"")
set(ENV{PKG_CONFIG_SYSROOT_DIR} $ENV{DIECAST_CROSS_ROOT})

include(${CMAKE_CURRENT_LIST_DIR}/root.cmake)
