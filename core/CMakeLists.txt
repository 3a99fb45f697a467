# A library for each folder. It links only the one below it, so a use against the order fails.
function(add_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${name}/*.cpp")
  add_library(ulpscope_${name} STATIC ${sources})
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
add_upper_layer(ops ulpscope_graph)
add_upper_layer(engine ulpscope_ops)
add_upper_layer(codecs ulpscope_engine)
add_upper_layer(precision ulpscope_codecs)
add_upper_layer(analysis ulpscope_precision)
add_upper_layer(tasks ulpscope_analysis)

if(EMSCRIPTEN)
  # These run for every node, or have loops over elements of their own.
  foreach(name ops engine precision analysis)
    target_compile_options(ulpscope_${name} PRIVATE -Os)
  endforeach()
  # The rest of this layer is wide integers, which gain little from more.
  target_compile_options(ulpscope_number PRIVATE -Os)
endif()
