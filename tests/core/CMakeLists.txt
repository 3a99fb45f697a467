find_library(mpfr_library mpfr PATHS "${ULPSCOPE_TOOLCHAIN}/lib" NO_DEFAULT_PATH REQUIRED)
find_library(gmp_library gmp PATHS "${ULPSCOPE_TOOLCHAIN}/lib" NO_DEFAULT_PATH REQUIRED)

# Under clang-tidy, doctest would name a test by its line, which is not unique in a folder.
add_compile_definitions(DOCTEST_COUNTER=__COUNTER__)

add_library(test_main OBJECT main.cpp)
target_include_directories(test_main PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_compile_options(test_main PRIVATE -O0)

# clang-tidy looks for its settings above a translation unit, and these lie in the build folder.
configure_file(.clang-tidy .clang-tidy COPYONLY)

# A test program for each folder of core/. CTest runs it once for each file, to keep every core busy.
function(add_layer_test name)
  add_executable(${name}_test)
  add_folder(${name}_test ${name})
  target_link_libraries(${name}_test PRIVATE test_main ulpscope_${name} ${ARGN})
  file(GLOB_RECURSE files RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" "${name}/*_test.cpp")
  foreach(file IN LISTS files)
    add_test(NAME ${file} COMMAND ${name}_test --source-file=*/${file})
  endforeach()
endfunction()

add_layer_test(support)
add_layer_test(number "${mpfr_library}" "${gmp_library}")
add_layer_test(tensor)
target_sources(tensor_test PRIVATE number/samples.cpp)
add_layer_test(graph)

add_library(test_graphs STATIC testing/graphs.cpp)
target_include_directories(test_graphs PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(test_graphs PUBLIC ulpscope_engine)
build_quickly(test_graphs)

foreach(name engine codecs precision analysis tasks)
  add_layer_test(${name} test_graphs)
  build_quickly(${name}_test)
endforeach()

option(ULPSCOPE_FUZZ "Build the libFuzzer targets, which need the sanitizers too" OFF)
if(ULPSCOPE_FUZZ)
  add_subdirectory(../fuzz ../fuzz)
endif()
