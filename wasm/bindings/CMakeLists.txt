# A target of its own, so that everything can be compiled before the system libraries are ready.
add_library(ulpscope_bindings OBJECT)
add_folder(ulpscope_bindings "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(ulpscope_bindings PUBLIC ulpscope_tasks embind)
build_quickly(ulpscope_bindings)

add_executable(ulpscope)
target_link_libraries(ulpscope PRIVATE ulpscope_bindings runtime)
optimise_module(ulpscope)
set_target_properties(ulpscope PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY "${PROJECT_SOURCE_DIR}/dist/core")
target_link_options(
  ulpscope PRIVATE
  -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=web,worker,node -sFILESYSTEM=0
  # The linker would otherwise pad every index and address to five bytes.
  -Wl,--compress-relocations
  # No eval, so that the page runs under a strict content security policy.
  -sDYNAMIC_EXECUTION=0)
