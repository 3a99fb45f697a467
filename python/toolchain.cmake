# pip builds with the project's own compiler, and the wheel holds the page. `npm start` has both
# made in the same way. `npm test` has made them already, and says so.
if(NOT "$ENV{ULPSCOPE_IS_BUILT}")
  find_program(node node REQUIRED)
  # pip's settings are for its own Python, and not for Emscripten's.
  execute_process(
    COMMAND "${CMAKE_COMMAND}" -E env --unset=PYTHONPATH "${node}" tools/tasks.js draft
    WORKING_DIRECTORY "${CMAKE_SOURCE_DIR}" COMMAND_ERROR_IS_FATAL ANY)
endif()
set(CMAKE_CXX_COMPILER "${CMAKE_SOURCE_DIR}/.toolchain/env/bin/clang++")
