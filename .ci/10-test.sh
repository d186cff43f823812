#!/usr/bin/env bash
# The optimised build with warnings as errors, and all its tests. It is the one that is quick enough
# for more seeds.
source .ci/common.sh

need_test_packages
cmake --preset release -DDIECAST_WERROR=ON -DDIECAST_BUILD_TESTS=ON --log-level=WARNING
DIECAST_MORE_SEEDS=3 ./dev test
