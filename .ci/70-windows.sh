#!/usr/bin/env bash
# The build for Windows: its tests under Wine, with the pinned hashes, and then the zip.
source .ci/common.sh
source tools/cross/build.sh

need program:python3 program:git \
    program:x86_64-w64-mingw32-g++-win32=g++-mingw-w64-x86-64-win32
use_windows
use_wine
configure_windows -DDIECAST_WERROR=ON -DDIECAST_BUILD_TESTS=ON
cmake --build build-windows
make_zip
# A test spends much of its time waiting for Wine's server.
ctest --test-dir build-windows --parallel $((2 * $(cores))) --output-on-failure --no-tests=error \
    --timeout 600
