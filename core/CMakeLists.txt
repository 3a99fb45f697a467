# A library for each folder. It links only the one below it, so a use against the order fails.
function(add_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${name}/*.cpp")
  add_library(ulpscope_${name} STATIC ${sources})
  target_include_directories(ulpscope_${name} PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
  target_link_libraries(ulpscope_${name} PUBLIC ${ARGN})
endfunction()

add_layer(support)
add_layer(number)
add_layer(tensor ulpscope_number ulpscope_support)
