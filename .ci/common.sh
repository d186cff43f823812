# shellcheck shell=bash
# What every check starts with.
set -euo pipefail
source tools/packages.sh

# The repository's files that match any of the patterns, new ones included, each ended by a zero.
files() {
    git ls-files -z --cached --others --exclude-standard -- "$@"
}

# Configures, builds and tests one of CMakePresets.json's presets.
test_preset() {
    cmake --preset "$1" --log-level=WARNING
    cmake --build --preset "$1" --parallel "$(cores)"
    ctest --preset "$1" --parallel "$(cores)"
}
