#!/usr/bin/env bash
# A short run of each fuzz target. FUZZ_SECONDS makes it longer.
source .ci/common.sh

need_test_packages
need program:clang
need "file:$(clang -print-runtime-dir)/libclang_rt.fuzzer-$(uname -m).a=libclang-rt-dev"
cmake --preset fuzz --log-level=WARNING
cmake --build --preset fuzz --parallel "$(cores)"
for target in reader expression project save rpc; do
    echo "Fuzzing $target"
    UBSAN_OPTIONS=print_stacktrace=1 \
        python3 tests/fuzz/run.py build-fuzz "$target" --seconds "${FUZZ_SECONDS:-15}" 2>&1 |
        sed -E '/^#[0-9]+\s+(NEW|REDUCE|pulse)|NEW_FUNC|# Uses: /d'
done
