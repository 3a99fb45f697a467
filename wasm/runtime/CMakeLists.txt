# The system libraries of the module. Emscripten would build all of libc, libc++ and compiler-rt on
# its first link, which takes longer than a third of the core does.

# The few files of libc++ that the core uses, with the definitions of Emscripten's tools/system_libs.py.
# If the link lacks a symbol of std::, add the file that defines it.
set(libcxx "${EMSCRIPTEN_ROOT_PATH}/system/lib/libcxx/src")
set(sources algorithm error_category expected functional hash memory new new_helpers optional
            stdexcept string system_error variant)
list(TRANSFORM sources REPLACE ".+" "${libcxx}/\\0.cpp")
add_library(runtime STATIC ${sources})
set_target_properties(runtime PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_include_directories(runtime PRIVATE "${libcxx}")
target_compile_options(runtime PRIVATE -Os -w)
target_compile_definitions(
  runtime PRIVATE LIBCXX_BUILDING_LIBCXXABI=1 _LIBCPP_BUILDING_LIBRARY
                  _LIBCPP_DISABLE_VISIBILITY_ANNOTATIONS __WASM_EXCEPTIONS__)

# conda-forge ships libc and compiler-rt built in one variant each. That libc differs only in keeping
# its few assertions, and that compiler-rt only in setjmp, which nothing here calls.
target_link_options(runtime INTERFACE -nodefaultlibs)
target_link_libraries(runtime INTERFACE stubs noexit c-debug dlmalloc -l:libcompiler_rt.a c++abi
                                        unwind)
