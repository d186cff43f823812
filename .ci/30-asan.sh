#!/usr/bin/env bash
# The tests under AddressSanitizer and UndefinedBehaviorSanitizer.
source .ci/common.sh

need_test_packages
test_preset asan
