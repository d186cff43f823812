#!/usr/bin/env bash
# Runs neovim.lua in a new project: neovim.sh BUILD_DIR.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
PATH=$(cd "$1" && pwd):$PATH
home=$(mktemp -d)
trap 'rm -rf "$home"' EXIT
export XDG_CONFIG_HOME=$home XDG_DATA_HOME=$home XDG_STATE_HOME=$home XDG_CACHE_HOME=$home

diecast init "$home/game" >/dev/null
cd "$home/game"
nvim --headless --cmd 'luafile .nvim.lua' -c "luafile $here/neovim.lua" </dev/null
diecast validate --strict
grep -q '"was": \["Orc"\]' prefabs/Brute.json
