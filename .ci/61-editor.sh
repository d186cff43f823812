#!/usr/bin/env bash
# The editor schemas and settings, in the service that VS Code uses for JSON.
source .ci/common.sh

need program:node=nodejs program:npm
./dev build
npm ci --prefix tests/export/vscode --ignore-scripts --no-audit --no-fund
DIECAST=$PWD/build/diecast node --test tests/export/vscode/editor.test.cjs
