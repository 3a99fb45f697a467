find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module
             ${SKBUILD_SABI_COMPONENT})
find_package(nanobind CONFIG REQUIRED)
# Warnings in nanobind's own sources are not ours to mend.
add_compile_options($<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,STATIC_LIBRARY>:-w>)

# Compiled once, with the settings that nanobind gives a module.
add_library(python_bindings OBJECT)
add_folder(python_bindings "${CMAKE_CURRENT_SOURCE_DIR}")
target_include_directories(python_bindings PRIVATE "${PROJECT_SOURCE_DIR}/core")
target_include_directories(python_bindings SYSTEM PRIVATE ${Python_INCLUDE_DIRS} "${NB_DIR}/include")
target_compile_definitions(python_bindings PRIVATE
                           $<TARGET_PROPERTY:core_baseline,COMPILE_DEFINITIONS>)
target_compile_options(python_bindings PRIVATE -Oz)

# The same module for each kind of processor, with a tensor layer that is compiled for that kind.
# So no instruction of one can reach another through an inline function that both have.
function(add_module kind tensor_layer)
  set(module core_${kind})
  nanobind_add_module(${module} STABLE_ABI NB_SUPPRESS_WARNINGS
                      $<TARGET_OBJECTS:${tensor_layer}> $<TARGET_OBJECTS:python_bindings>)
  target_link_libraries(${module} PRIVATE ulpscope_tasks)
  set_target_properties(${module} PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${kind})
  if(LINUX)
    # It needs only the C library. The compiler's own settings would point it at the toolchain.
    file(GLOB sysroot "${ULPSCOPE_TOOLCHAIN}/*/sysroot")
    target_link_options(${module} PRIVATE --no-default-config "--sysroot=${sysroot}" -pthread
                        -static-libstdc++ -static-libgcc -Wl,--exclude-libs,ALL,-Bsymbolic)
  endif()
  install(TARGETS ${module} DESTINATION ulpscope/_native/${kind})
endfunction()

add_module(baseline ulpscope_tensor)

function(add_wide_module kind architecture)
  add_library(tensor_${kind} OBJECT)
  add_folder(tensor_${kind} "${PROJECT_SOURCE_DIR}/core/tensor")
  target_include_directories(tensor_${kind} PRIVATE "${PROJECT_SOURCE_DIR}/core")
  target_compile_options(tensor_${kind} PRIVATE -march=${architecture} ${ARGN})
  add_module(${kind} tensor_${kind})
endfunction()

if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  add_wide_module(avx2 x86-64-v3)
  add_wide_module(avx512 x86-64-v4 -mprefer-vector-width=512)
endif()

install(DIRECTORY "${PROJECT_SOURCE_DIR}/dist/web/" DESTINATION ulpscope/page
        PATTERN "*.br" EXCLUDE PATTERN "*.gz" EXCLUDE)
