#!/usr/bin/env bash
# Runs all the tests, Rust's and Python's. It needs Rust and Python 3.10 or later, and puts the
# Python packages in .venv.
set -euo pipefail
cd "$(dirname "$0")/.."

cargo test --locked
scripts/install-for-tests.sh
.venv/bin/python -m pytest --quiet
