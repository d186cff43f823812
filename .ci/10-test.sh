#!/usr/bin/env bash
# The optimised build with warnings as errors, and all its tests.
source .ci/common.sh

need_test_packages
cmake --preset release -DDIECAST_WERROR=ON -DDIECAST_BUILD_TESTS=ON --log-level=WARNING
./dev test
