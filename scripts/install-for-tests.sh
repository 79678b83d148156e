#!/usr/bin/env bash
# Builds the Python package into .venv, with what its tests need.
set -euo pipefail
cd "$(dirname "$0")/.."

[ -x .venv/bin/python ] || python3 -m venv .venv
# The dev profile builds sooner, and shares much with the Rust tests.
MATURIN_PEP517_ARGS="--profile dev" .venv/bin/python -m pip install --quiet --editable '.[test]'
