cmake_minimum_required(VERSION 3.28)
if(SKBUILD)
  include(python/toolchain.cmake)
endif()
project(ulpscope LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

set(ULPSCOPE_TOOLCHAIN "${PROJECT_SOURCE_DIR}/.toolchain/env"
    CACHE PATH "The prefix into which environment.yml is installed")
option(ULPSCOPE_PYTHON "Build the Python package's module, and no tests" OFF)
option(ULPSCOPE_OPTIMISE_MODULE "Pass the linked WebAssembly through Binaryen" OFF)
option(ULPSCOPE_REVERSE_SOURCES "Put each folder's files together in the opposite order" OFF)

# Contracting a * b + c into one instruction would drop a rounding that results depend on.
add_compile_options(-ffp-contract=off -Wall -Wextra -Wshadow -Werror
                    -Wno-missing-field-initializers)

# The toolchain's include/ also holds the host's C library headers, which must stay off the
# WebAssembly include path. So only the header-only libraries are linked into a folder of their own.
set(library_headers "${PROJECT_BINARY_DIR}/include")
file(MAKE_DIRECTORY "${library_headers}")
foreach(library boost nlohmann)
  file(CREATE_LINK "${ULPSCOPE_TOOLCHAIN}/include/${library}" "${library_headers}/${library}"
       SYMBOLIC)
endforeach()
include_directories(SYSTEM "${library_headers}")

# Adds the sources under a folder, as one translation unit for each folder that holds any. A file
# takes less time to compile than the headers that it includes, so this is several times quicker.
# In return, a file-local name must be the only one of its spelling in its folder.
function(add_folder target folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" "${folder}/*.cpp")
  if(ULPSCOPE_REVERSE_SOURCES)
    list(REVERSE sources)
  endif()
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH parent)
    string(MAKE_C_IDENTIFIER "${parent}" group)
    target_sources(${target} PRIVATE "${PROJECT_SOURCE_DIR}/${source}")
    set_source_files_properties("${PROJECT_SOURCE_DIR}/${source}" PROPERTIES UNITY_GROUP ${group})
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
endfunction()

# For code above the graph, which is most of the source and little of the running time. Parsing the
# common headers once, and optimising less, makes it compile several times faster.
function(build_quickly target)
  if(NOT target STREQUAL "common_headers" AND NOT CMAKE_DISABLE_PRECOMPILE_HEADERS)
    target_precompile_headers(${target} REUSE_FROM common_headers)
  endif()
  if(EMSCRIPTEN OR ULPSCOPE_PYTHON)
    target_compile_options(${target} PRIVATE -Oz)
  else()
    target_compile_options(${target} PRIVATE -O0)
  endif()
endfunction()

# What linking at -O3 would do. Emscripten cannot drive the older Binaryen that conda-forge pairs it
# with, and the one on npm takes several times as long.
function(optimise_module target)
  if(ULPSCOPE_OPTIMISE_MODULE)
    set(module "$<TARGET_FILE_DIR:${target}>/${target}.wasm")
    set(features simd bulk-memory exception-handling sign-ext mutable-globals
                 nontrapping-float-to-int reference-types multivalue)
    list(TRANSFORM features PREPEND --enable-)
    add_custom_command(
      TARGET ${target} POST_BUILD VERBATIM
      COMMAND "${ULPSCOPE_TOOLCHAIN}/bin/wasm-opt" -O3 --post-emscripten --low-memory-unused
              --zero-filled-memory --pass-arg=directize-initial-contents-immutable ${features}
              # It knows nothing of noinline, and V8 gives a loop in a huge function worse registers.
              --one-caller-inline-max-function-size=300 "${module}" -o "${module}")
  endif()
endfunction()

if(EMSCRIPTEN)
  add_compile_options(-msimd128 -fwasm-exceptions)
  add_link_options(
    -msimd128 -fwasm-exceptions -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB -sSTACK_SIZE=4MB
    # Above this level Emscripten runs Binaryen itself.
    -O1)
  add_subdirectory(core)
  add_subdirectory(wasm/runtime)
  add_subdirectory(wasm/bindings)
  add_subdirectory(tests/bench)
elseif(ULPSCOPE_PYTHON)
  add_compile_options(-fPIC -fvisibility=hidden -ffunction-sections -fdata-sections -fno-math-errno)
  add_subdirectory(core)
  add_subdirectory(python/bindings)
else()
  enable_testing()
  add_subdirectory(core)
  add_subdirectory(tests/core)
endif()
