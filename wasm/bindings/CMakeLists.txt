file(GLOB sources CONFIGURE_DEPENDS "*.cpp")
add_executable(ulpscope ${sources})
target_link_libraries(ulpscope PRIVATE ulpscope_tasks embind)
build_quickly(ulpscope <emscripten/bind.h>)
set_target_properties(ulpscope PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY "${PROJECT_SOURCE_DIR}/dist/core")
target_link_options(
  ulpscope PRIVATE
  -msimd128 -fwasm-exceptions -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=web,worker,node
  -sFILESYSTEM=0 -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB -sSTACK_SIZE=4MB
  # No eval, so that the page runs under a strict content security policy.
  -sDYNAMIC_EXECUTION=0
  # Above this level Binaryen runs, which takes over two minutes to save 6% of the download.
  -O1)
