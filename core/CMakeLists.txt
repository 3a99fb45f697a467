# A library for each folder. It links only the one below it, so a use against the order fails.
function(add_layer name)
  add_library(ulpscope_${name} STATIC)
  add_folder(ulpscope_${name} ${name})
  target_include_directories(ulpscope_${name} PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
  target_link_libraries(ulpscope_${name} PUBLIC ${ARGN})
endfunction()

function(add_upper_layer name)
  add_layer(${name} ${ARGN})
  build_quickly(ulpscope_${name})
endfunction()

add_layer(support)
add_layer(number)
add_layer(tensor ulpscope_number ulpscope_support)
add_layer(graph ulpscope_tensor)

# CMake precompiles headers only for a target that has a source.
file(CONFIGURE OUTPUT empty.cpp CONTENT "")
add_library(common_headers OBJECT "${CMAKE_CURRENT_BINARY_DIR}/empty.cpp")
target_include_directories(common_headers PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}")
target_precompile_headers(
  common_headers PRIVATE <algorithm> <array> <cmath> <ranges> <set> <unordered_map>
  graph/diagnostic.hpp graph/program.hpp tensor/arithmetic.hpp)
build_quickly(common_headers)

add_upper_layer(ops ulpscope_graph)
add_upper_layer(engine ulpscope_ops)
add_upper_layer(codecs ulpscope_engine)
add_upper_layer(precision ulpscope_codecs)
add_upper_layer(analysis ulpscope_precision)
add_upper_layer(tasks ulpscope_analysis)

if(EMSCRIPTEN OR ULPSCOPE_PYTHON)
  # These run for every node, or have loops over elements of their own.
  foreach(name ops engine precision analysis)
    target_compile_options(ulpscope_${name} PRIVATE -Os)
  endforeach()
  # The rest of this layer is wide integers, which gain little from more.
  target_compile_options(ulpscope_number PRIVATE -Os)
endif()
