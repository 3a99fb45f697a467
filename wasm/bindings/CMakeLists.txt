add_executable(ulpscope)
add_folder(ulpscope "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(ulpscope PRIVATE ulpscope_tasks embind)
build_quickly(ulpscope)
set_target_properties(ulpscope PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY "${PROJECT_SOURCE_DIR}/dist/core")
target_link_options(
  ulpscope PRIVATE
  -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=web,worker,node -sFILESYSTEM=0
  # The linker would otherwise pad every index and address to five bytes.
  -Wl,--compress-relocations
  # No eval, so that the page runs under a strict content security policy.
  -sDYNAMIC_EXECUTION=0)
