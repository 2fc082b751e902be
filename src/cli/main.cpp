#include <malloc.h>

#include <cstdlib>

#include "cli/program.h"

namespace {

// Blocks of cells and columns come and go all the time. By default malloc and Arrow's mimalloc hand each back to
// the kernel, which must clear it again. Arrow's aligned buffers would fragment malloc's heap, so they go to jemalloc.
void reuse_freed_memory() {
  setenv("ARROW_DEFAULT_MEMORY_POOL", "jemalloc", 0);
  mallopt(M_MMAP_THRESHOLD, 8 << 20);
  mallopt(M_TRIM_THRESHOLD, 12 << 20);
}

}  // namespace

int main(int count, char** words) {
  reuse_freed_memory();
  return sheaf::cli::run_program({words + 1, words + count});
}
