#!/usr/bin/env bash
# The installed product and its packages, used from outside the checkout.
source .ci/common.sh

need_test_packages
need program:dpkg-shlibdeps=dpkg-dev program:file program:clang program:gcc
./dev build
tests/install/check.sh build
