#include "support/allocations.hpp"

#include <cstddef>

namespace {
thread_local int allocations = 0;
}

// NOLINTBEGIN(bugprone-reserved-identifier): these are the C library's and the sanitizers' names.
#ifdef STRUTWORK_SANITIZE
extern "C" void __sanitizer_malloc_hook(const volatile void* /*block*/, std::size_t /*size*/) {
  ++allocations;
}
#else
extern "C" {
void* __libc_malloc(std::size_t size);
void* __libc_calloc(std::size_t count, std::size_t size);
void* __libc_realloc(void* block, std::size_t size);

void* malloc(std::size_t size) noexcept {
  ++allocations;
  return __libc_malloc(size);
}
void* calloc(std::size_t nmemb, std::size_t size) noexcept {
  ++allocations;
  return __libc_calloc(nmemb, size);
}
void* realloc(void* ptr, std::size_t size) noexcept {
  ++allocations;
  return __libc_realloc(ptr, size);
}
}
#endif
// NOLINTEND(bugprone-reserved-identifier)

int strutwork::test::count_allocations(const std::function<void()>& work) {
  const int before = allocations;
  work();
  return allocations - before;
}
