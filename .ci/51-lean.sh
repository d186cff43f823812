#!/usr/bin/env bash
# A host that is built without the watcher and the plugin loader: it refuses both, and links neither.
source .ci/common.sh

need_build_packages
cmake -S tests/install/lean -B build-lean -DDIECAST_SOURCE="$PWD" --log-level=WARNING
cmake --build build-lean --parallel "$(cores)" >/dev/null

results=$(cd tests/install/host/project && ../../../../build-lean/lean)
echo "Watching, loading, and loading without plugins: $results"
[[ $results == "invalid-argument plugin-error ok" ]]
symbols=$(nm build-lean/lean)
if grep -E 'uv_fs_event|dc__watcher|dc__snapshot|dlopen|dc__library' <<<"$symbols"; then
    echo "It still links these."
    exit 1
fi
