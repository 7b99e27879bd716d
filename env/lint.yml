# Formatters, linters and the Python type checker.
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.12
  - clang-tools=22
  - clang-22
  - shellcheck=0.11
  - ruff=0.16
  - mypy=1.20
