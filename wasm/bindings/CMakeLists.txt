file(GLOB sources CONFIGURE_DEPENDS "*.cpp")
add_executable(ulpscope ${sources})
target_link_libraries(ulpscope PRIVATE ulpscope_tasks embind)
build_quickly(ulpscope <emscripten/bind.h>)
set_target_properties(ulpscope PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY "${PROJECT_SOURCE_DIR}/dist/core")
target_link_options(
  ulpscope PRIVATE
  -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=web,worker,node -sFILESYSTEM=0
  # No eval, so that the page runs under a strict content security policy.
  -sDYNAMIC_EXECUTION=0)
