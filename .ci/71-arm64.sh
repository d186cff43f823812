#!/usr/bin/env bash
# The pinned hashes on arm64, under qemu. They are those that the checks `test` and `windows` meet.
source .ci/common.sh
source tools/cross/build.sh

need program:python3
use_arm64
configure arm64 -DDIECAST_WERROR=ON -DDIECAST_BUILD_TESTS=ON -DCMAKE_C_FLAGS_RELEASE="-O2 -DNDEBUG"
cmake --build build-arm64 --target diecast_cli diecast_examples
ctest --test-dir build-arm64 --tests-regex '^examples\.hashes$' --verbose --no-tests=error
