#!/usr/bin/env bash
# The build and the tests with Clang.
source .ci/common.sh

need_test_packages
need program:clang
test_preset clang
