#!/usr/bin/env bash
# clang-tidy on all C and C++; the check `sandbox` does that example's. It reads the generated headers
# and the flags of the optimised build, but with assertions on, since they tell the analyser what
# cannot happen. TIDY_NODES is how far the analyser follows a function's paths: its own default,
# 225000, takes three times as long.
source .ci/common.sh

tidy() {
    xargs -0 -n 4 -P "$(cores)" clang-tidy --quiet -p build --extra-arg=-UNDEBUG \
        --extra-arg={-Xclang,-analyzer-config,-Xclang,"max-nodes=${TIDY_NODES:-40000}"} "$@" 2>&1 |
        sed '/ warnings\? generated\.$/d'
}

need_test_packages
need program:clang-tidy
cmake --preset release -DDIECAST_BUILD_TESTS=ON --log-level=WARNING
cmake --build --preset release --parallel "$(cores)" >/dev/null
# The hosts in tests/install are no part of the build, which so has no flags for them.
files '*.c' 'tests/cpp/*.cpp' | tidy --extra-arg=-I"$PWD"/{inspect,lua}/include

# Debian has no EnTT.
if has_program micromamba; then
    [[ -d build/entt ]] || micromamba create --quiet --yes --prefix "$PWD/build/entt" -c conda-forge entt
    clang-tidy --quiet tests/bench/entt.cpp -- -std=c++17 -isystem build/entt/include -Iruntime/include
else
    echo "tests/bench/entt.cpp is not checked: micromamba, which would fetch EnTT, is missing."
fi
