#!/usr/bin/env bash
# Runs all the tests, Rust's and Python's. It needs Rust and Python 3.10 or later, and puts the
# Python packages in .venv.
set -euo pipefail
cd "$(dirname "$0")/.."

cargo test --locked

[ -x .venv/bin/python ] || python3 -m venv .venv
# The dev profile reuses what the Rust tests have just built.
MATURIN_PEP517_ARGS="--profile dev" .venv/bin/python -m pip install --quiet --editable '.[test]'
.venv/bin/python -m pytest --quiet
