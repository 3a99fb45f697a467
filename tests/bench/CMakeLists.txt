# Only `npm run bench` builds this. It is linked as the product is, so that their code is the same.
add_executable(kernel_benchmark EXCLUDE_FROM_ALL kernels.cpp)
target_link_libraries(kernel_benchmark PRIVATE ulpscope_tensor)
target_link_options(kernel_benchmark PRIVATE -sENVIRONMENT=node)
optimise_module(kernel_benchmark)
# The package is of ES modules, and this script is not one.
set_target_properties(kernel_benchmark PROPERTIES SUFFIX ".cjs")
