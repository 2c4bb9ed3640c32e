#!/usr/bin/env bash
# Runs every linter on all code, tests too, or with --fix formats it.
# Usage: lint.sh BUILD [--fix]
set -euo pipefail

build=$1
tools=$build/venv/bin
files() { git ls-files -z --cached --others --exclude-standard -- "$@"; }

if [[ "${2:-}" == --fix ]]; then
  files '*.cpp' '*.hpp' | xargs -0 clang-format-16 -i
  "$tools/ruff" check --quiet --select I --fix
  exec "$tools/ruff" format --quiet
fi

files '*.cpp' '*.hpp' | xargs -0 clang-format-16 --dry-run --Werror
"$tools/ruff" check
"$tools/ruff" format --check
files '*.sh' .ci/run | xargs -0 shellcheck
"$tools/mypy"
"$tools/python" -m pqaccel_dev.tidy "$build"
