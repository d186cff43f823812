#!/usr/bin/env bash
# Shell scripts, Lua, and the types of Python outside the suites.
source .ci/common.sh

need program:shellcheck program:luacheck=lua-check program:mypy program:git
files dev .ci/run '*.sh' | xargs -0 shellcheck --external-sources
files '*.lua' | xargs -0 luacheck --quiet
{
    files '*.py' ':!tests/'
    files 'tests/docs/*.py' 'tests/structure/*.py'
} | xargs -0 mypy --strict --cache-dir=build/mypy
