#!/usr/bin/env bash
# The inspector's page: its types, and its use in headless Chromium.
source .ci/common.sh

need program:tsc=node-typescript program:python3 program:chromium program:chromedriver=chromium-driver
tsc --project inspect/page
./dev build
DIECAST=$PWD/build/diecast PYTHONPATH=tests/cli python3 -B -m unittest discover -s tests/inspect -p 'browser*.py'
