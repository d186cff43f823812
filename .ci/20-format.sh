#!/usr/bin/env bash
# The layout of C and C++.
source .ci/common.sh

need program:clang-format program:git
files '*.c' '*.h' '*.cpp' '*.hpp' | xargs -0 clang-format --dry-run --Werror
