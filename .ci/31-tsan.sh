#!/usr/bin/env bash
# The tests with the label `threads` under ThreadSanitizer.
source .ci/common.sh

need_test_packages
test_preset tsan
