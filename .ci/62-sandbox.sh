#!/usr/bin/env bash
# examples/sandbox: built, run without a display, and linted.
source .ci/common.sh

need_test_packages
need_sandbox_packages
need program:clang-tidy
cmake --preset debug -DDIECAST_BUILD_SANDBOX=ON --log-level=WARNING
cmake --build --preset debug --parallel "$(cores)" --target sandbox
ctest --test-dir build-debug --output-on-failure --no-tests=error -R examples.sandbox
files 'examples/sandbox/*.cpp' | xargs -0 -n 1 -P "$(cores)" clang-tidy --quiet -p build-debug 2>&1 |
    sed '/ warnings\? generated\.$/d'
