# The linters, which `npm run lint` installs into .toolchain/. They live apart because Emscripten
# holds the compiler at clang 21, and clang-tidy 22 is four times as quick: it skips system headers.
channels:
  - conda-forge
dependencies:
  - clang-tools=22
  # For the compiler's own headers, which clang-tidy needs and does not bring.
  - clang-22
  - actionlint
  - ruff=0.16
  - mypy=2
