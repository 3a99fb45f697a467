/// The widest vectors of the processor, in bits. The package asks this of the baseline module,
/// before it imports any.
extern "C" [[gnu::visibility("default")]] int ulpscope_vector_bits() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("x86-64-v4") != 0) {
    return 512;
  }
  if (__builtin_cpu_supports("x86-64-v3") != 0) {
    return 256;
  }
#endif
  return 128;
}
