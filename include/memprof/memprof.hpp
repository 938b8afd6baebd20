//===- memprof.hpp - MemProf's in-process API for C++ -----------*- C++ -*-===//
//
// RAII over memprof.h, for C++11 and later. Nothing here allocates on the heap.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_MEMPROF_HPP
#define MEMPROF_MEMPROF_HPP

// NOLINTBEGIN(readability-identifier-naming)

#include "memprof.h"

#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

#include <type_traits>

#if __cplusplus >= 201703L && __has_include(<memory_resource>)
#include <memory_resource>
#endif

namespace memprof {
namespace detail {

struct Pinned {
  Pinned() = default;
  Pinned(const Pinned &) = delete;
  Pinned &operator=(const Pinned &) = delete;
};

template <class T> const char *signature_with() { return __PRETTY_FUNCTION__; }

template <class T> const char *name_of() {
  if (const void *canonical = MEMPROF_TYPED(T, memprof_typed_name()))
    return static_cast<const char *>(canonical);
  // The compiler's own spelling is the same for most types.
  struct Name {
    Name() {
      const char *start = strstr(signature_with<T>(), "T = ") + 4;
      snprintf(text, sizeof text, "%.*s", int(strlen(start) - 1), start);
    }
    char text[1024];
  };
  static const Name name;
  return name.text;
}

} // namespace detail

inline memprof_stats stats() {
  memprof_stats now;
  memprof_read_stats(&now);
  return now;
}

/// The profile's records as of now, as a range.
class Records : detail::Pinned {
public:
  explicit Records(bool include_freed = false) {
    // Other threads may add records between two calls.
    while ((size_ = memprof_read_records(data_, capacity_, include_freed)) >
           capacity_) {
      release();
      void *pages =
          mmap(nullptr, 2 * size_ * sizeof *data_, PROT_READ | PROT_WRITE,
               MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
      if (pages == MAP_FAILED) {
        size_ = 0;
        return;
      }
      data_ = static_cast<memprof_record *>(pages);
      capacity_ = 2 * size_;
    }
  }
  ~Records() { release(); }

  const memprof_record *begin() const { return data_; }
  const memprof_record *end() const { return data_ + size_; }
  size_t size() const { return size_; }

private:
  void release() {
    if (capacity_)
      munmap(data_, capacity_ * sizeof *data_);
    capacity_ = 0;
  }

  memprof_record *data_ = nullptr;
  size_t size_ = 0, capacity_ = 0;
};

struct Pause : detail::Pinned {
  Pause() { memprof_pause(); }
  ~Pause() { memprof_resume(); }
};

struct Region : detail::Pinned {
  explicit Region(const char *name) { memprof_region_begin(name); }
  ~Region() { memprof_region_end(); }
};

/// Changes the thread's labels, and puts those before back at its end.
class Labels : detail::Pinned {
public:
  /// Adds one label.
  Labels(const char *key, const char *value) : before_(memprof_labels_get()) {
    memprof_label_set(key, value);
  }
  /// Takes on what `current` gave, perhaps on another thread.
  explicit Labels(const memprof_labels *carried)
      : before_(memprof_labels_swap(carried)) {}
  ~Labels() { memprof_labels_swap(before_); }

  static const memprof_labels *current() { return memprof_labels_get(); }

private:
  const memprof_labels *before_;
};

/// Converts to the handle that `memprof_arena_note_alloc` and its kin take.
class Arena : detail::Pinned {
public:
  Arena(const char *kind, const char *name)
      : handle_(memprof_arena_create(kind, name)) {}
  ~Arena() { memprof_arena_destroy(handle_); }

  operator memprof_arena *() const { return handle_; }

private:
  memprof_arena *handle_;
};

#ifdef __cpp_lib_memory_resource
/// Gives the blocks of a pool or a monotonic buffer a section of their own.
class ArenaResource : public std::pmr::memory_resource {
public:
  ArenaResource(const char *name, std::pmr::memory_resource *upstream)
      : arena_("pmr", name), upstream_(upstream) {}

  /// Call this when the upstream resource releases everything at once.
  void reset() { memprof_arena_reset(arena_); }

private:
  void *do_allocate(size_t bytes, size_t alignment) override {
    void *block = upstream_->allocate(bytes, alignment);
    memprof_arena_note_alloc(arena_, block, bytes);
    return block;
  }
  void do_deallocate(void *block, size_t bytes, size_t alignment) override {
    memprof_arena_note_free(arena_, block);
    upstream_->deallocate(block, bytes, alignment);
  }
  bool do_is_equal(const memory_resource &other) const noexcept override {
    return this == &other;
  }

  Arena arena_;
  std::pmr::memory_resource *upstream_;
};
#endif

/// The heap blocks of one type, or of all, that a HeapScope has seen. A check
/// that fails prints the stacks at fault on stderr, and returns false.
class HeapView {
public:
  memprof_usage usage() const {
    memprof_usage now;
    memprof_scope_read(scope_, type_, &now);
    return now;
  }

  bool calls_at_most(uint64_t limit) const {
    return check("allocations", usage().calls, limit, false);
  }
  bool bytes_at_most(uint64_t limit) const {
    return check("bytes allocated", usage().bytes, limit, false);
  }
  bool peak_at_most(uint64_t limit) const {
    return check("bytes at the peak", usage().peak_bytes, limit, false);
  }
  bool no_leaks() const {
    return check("live blocks", usage().live_calls, 0, true);
  }

  /// Takes a canonical name, such as "geo::Point".
  HeapView of(const char *type) const { return HeapView(scope_, type); }
  template <class T> HeapView of() const {
    using Element = typename std::remove_all_extents<T>::type;
    return of(detail::name_of<typename std::remove_cv<Element>::type>());
  }

protected:
  HeapView(memprof_scope *scope, const char *type)
      : scope_(scope), type_(type) {}

  memprof_scope *scope_;

private:
  bool check(const char *what, uint64_t found, uint64_t limit,
             bool only_live) const {
    // A check that cannot see the heap must not pass.
    memprof_usage unused;
    if (memprof_scope_read(scope_, type_, &unused) != 0) {
      fprintf(stderr, "memprof: cannot check %s: the heap is not seen\n", what);
      return false;
    }
    if (found <= limit)
      return true;
    char stacks[8192];
    const size_t length =
        memprof_scope_describe(scope_, type_, only_live, stacks, sizeof stacks);
    fprintf(stderr, "memprof: %s%s%s: %llu, over the limit of %llu\n%s%s", what,
            type_ ? " of " : "", type_ ? type_ : "",
            static_cast<unsigned long long>(found),
            static_cast<unsigned long long>(limit), stacks,
            length < sizeof stacks ? "" : "...\n");
    return false;
  }

  const char *type_;
};

/// Watches what this thread allocates, from here to the scope's end.
struct HeapScope : HeapView, detail::Pinned {
  HeapScope() : HeapView(memprof_scope_begin(), nullptr) {}
  ~HeapScope() { memprof_scope_end(scope_); }
};

} // namespace memprof

// NOLINTEND(readability-identifier-naming)

#endif // MEMPROF_MEMPROF_HPP
