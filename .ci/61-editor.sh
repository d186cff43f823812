#!/usr/bin/env bash
# The editor schemas and settings in the service that VS Code uses for JSON, the VS Code extension's
# types and package, and the language server in Neovim.
source .ci/common.sh

need program:node=nodejs program:npm program:nvim=neovim
./dev build
npm ci --prefix tests/export/vscode --ignore-scripts --no-audit --no-fund
DIECAST=$PWD/build/diecast node --test tests/export/vscode/editor.test.cjs
./dev vsix
npm run --prefix editors/vscode --silent check
bash tests/editors/neovim.sh build
