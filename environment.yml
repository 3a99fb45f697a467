# The C++ toolchain. `npm start` and `npm test` install it into .toolchain/.
channels:
  - conda-forge
dependencies:
  - emscripten=4.0.9
  - cmake
  - ninja
  - nlohmann_json
  - doctest
  - libboost-headers
  - mpfr
  - compiler-rt=21
  - nodejs=20
  - python=3.12
