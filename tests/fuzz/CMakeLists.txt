# Only these layers guide the search. Tracing the loops of the arithmetic would slow every run.
foreach(layer graph ops engine codecs precision analysis tasks)
  target_compile_options(ulpscope_${layer} PRIVATE -fsanitize=fuzzer-no-link)
endforeach()
# A precompiled header serves only code that has the same instrumentation.
target_compile_options(common_headers PRIVATE -fsanitize=fuzzer-no-link)

add_executable(fuzz exercise.cpp main.cpp mutations.cpp scarce_memory.cpp targets.cpp)
target_link_libraries(fuzz PRIVATE ulpscope_tasks)
target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
