#!/usr/bin/env bash
# clang-tidy on all C and C++. It reads the generated headers and the flags of the optimised build,
# but with assertions on, since they tell the analyser what cannot happen.
source .ci/common.sh

need_test_packages
need program:clang-tidy
cmake --preset release -DDIECAST_BUILD_TESTS=ON --log-level=WARNING
cmake --build --preset release --parallel "$(cores)" >/dev/null
files '*.c' 'tests/*.cpp' | xargs -0 -n 4 -P "$(cores)" clang-tidy --quiet -p build --extra-arg=-UNDEBUG 2>&1 |
    sed '/ warnings\? generated\.$/d'
