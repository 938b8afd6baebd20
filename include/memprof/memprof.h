/*===- memprof.h - MemProf's in-process API -----------------------*- C -*-===*\
|*                                                                            *|
|* Every function may be called from any thread, though not from a signal     *|
|* handler, and adds no block to the profile. A function that returns an int  *|
|* gives 0 or an errno value. Other misuse adds a warning to the profile.     *|
|* With -DMEMPROF_DISABLE all of it does nothing, and needs no library.       *|
|*                                                                            *|
\*===----------------------------------------------------------------------===*/

#ifndef MEMPROF_MEMPROF_H
#define MEMPROF_MEMPROF_H

/* NOLINTBEGIN(modernize-*,readability-identifier-naming) */

#include "typed.h"

#include <stddef.h>
#include <stdint.h>

#ifdef MEMPROF_DISABLE
#define MEMPROF_API static __inline__ __attribute__((unused))
#define MEMPROF_OR(...)                                                        \
  {                                                                            \
    __VA_ARGS__;                                                               \
  }
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"
#else
#define MEMPROF_API __attribute__((visibility("default")))
#define MEMPROF_OR(...) ;
#endif

/** Leaves a function uninstrumented. Its blocks still count, at its caller. */
#if defined(__clang__) && !defined(MEMPROF_DISABLE)
#define MEMPROF_NO_INSTRUMENT __attribute__((annotate("mprof.skip")))
#else
#define MEMPROF_NO_INSTRUMENT
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Statistics. Under sampling, the counts are estimates. */

typedef struct memprof_stats {
  uint64_t mallocs;       /**< Blocks ever allocated. */
  uint64_t frees;         /**< Blocks ever freed. */
  uint64_t total_alloc;   /**< Bytes ever allocated. */
  uint64_t heap_alloc;    /**< Live bytes. */
  uint64_t heap_objects;  /**< Live blocks. */
  uint64_t heap_peak;     /**< The most that heap_alloc has been. */
  uint64_t sys;           /**< heap_sys + profiler_sys. */
  uint64_t heap_sys;      /**< heap_inuse + heap_idle. */
  uint64_t heap_inuse;    /**< What live blocks take from the allocator. */
  uint64_t heap_idle;     /**< What the allocator holds in reserve. */
  uint64_t heap_released; /**< 0: glibc does not say. */
  uint64_t profiler_sys;  /**< MemProf's own address space. */
} memprof_stats;

typedef struct memprof_size_class {
  uint64_t max_size; /**< The largest block of the class. */
  uint64_t mallocs;
  uint64_t frees;
} memprof_size_class;

MEMPROF_API void memprof_read_stats(memprof_stats *out)
    MEMPROF_OR(if (out) __builtin_memset(out, 0, sizeof *out))

    /** Returns how many classes have been used, and fills `out` with them,
        smallest first, only if they all fit. */
    MEMPROF_API size_t
    memprof_read_size_classes(memprof_size_class *out, size_t capacity)
        MEMPROF_OR(return 0)

    /* Records. What they point to lasts as long as the process. */

    typedef struct memprof_frame {
  const char *function;
  const char *file; /**< Empty in code that was not rebuilt. */
  uint32_t line;
  const struct memprof_frame *caller; /**< NULL for the outermost. */
} memprof_frame;

typedef struct memprof_label {
  const char *key;
  const char *value;
  const struct memprof_label *next;
} memprof_label;

typedef struct memprof_record {
  const char *allocator; /**< "heap", or an arena's name. */
  const char *type;      /**< NULL when unknown. */
  uint64_t type_size;
  const memprof_frame *stack; /**< The innermost frame, or NULL. */
  const memprof_label *labels;
  uint64_t sample_bytes; /**< Above 1, the figures are estimates. */
  uint64_t alloc_calls, alloc_objects, alloc_bytes;
  uint64_t free_calls, free_objects, free_bytes;
  uint64_t inuse_calls, inuse_objects, inuse_bytes;
} memprof_record;

/** Returns the number of records, and fills `out` only if they all fit.
    Records with no live block count only with `include_freed`. */
MEMPROF_API size_t memprof_read_records(memprof_record *out, size_t capacity,
                                        int include_freed) MEMPROF_OR(return 0)

    /* Control. */

    /** Sets the mean bytes between samples, as MEMPROF_SAMPLE does, for all
        threads. Returns the rate before. */
    MEMPROF_API uint64_t memprof_set_sample_bytes(uint64_t bytes)
        MEMPROF_OR(return 0)

    /** While paused, no thread's allocations count; frees of counted blocks
       still do. Pauses nest. */
    MEMPROF_API void memprof_pause(void) MEMPROF_OR((void)0) MEMPROF_API
    void memprof_resume(void) MEMPROF_OR((void)0)

    /** Writes a whole profile as of now. */
    MEMPROF_API int memprof_write_snapshot(const char *path)
        MEMPROF_OR(return 0)

    /** Writes the typed report to a descriptor. */
    MEMPROF_API int memprof_write_report(int fd) MEMPROF_OR(return 0)

    /** Adds to a named counter, which the typed report prints. */
    MEMPROF_API void memprof_count(const char *name, uint64_t events)
        MEMPROF_OR((void)0)

    /* Regions and labels. They belong to the calling thread. */

    /** Nested regions give the label region=outer/inner. */
    MEMPROF_API void memprof_region_begin(const char *name)
        MEMPROF_OR((void)0) MEMPROF_API void memprof_region_end(void)
            MEMPROF_OR((void)0)

    /** A thread's regions and labels. It never changes, needs no freeing, and
       may go to another thread. NULL is the empty set. */
    typedef struct memprof_labels memprof_labels;

/** Sets one label. A NULL value removes it. */
MEMPROF_API void memprof_label_set(const char *key, const char *value)
    MEMPROF_OR((void)0) MEMPROF_API const
    memprof_labels *memprof_labels_get(void) MEMPROF_OR(return NULL)
    /** Replaces the thread's regions and labels, and returns those before. */
    MEMPROF_API const memprof_labels *memprof_labels_swap(
        const memprof_labels *labels) MEMPROF_OR(return NULL)

    /* Arenas and pools. Their blocks stay out of the heap's totals. */

    typedef struct memprof_arena memprof_arena;

/** Records get allocator=name. */
MEMPROF_API memprof_arena *memprof_arena_create(const char *kind,
                                                const char *name)
    MEMPROF_OR(return NULL) MEMPROF_API
    void memprof_arena_note_alloc(memprof_arena *arena, void *block,
                                  size_t size) MEMPROF_OR((void)0) MEMPROF_API
    void memprof_arena_note_free(memprof_arena *arena, void *block)
        MEMPROF_OR((void)0)
    /** Frees all that is live in the arena. */
    MEMPROF_API void memprof_arena_reset(memprof_arena *arena)
        MEMPROF_OR((void)0)
    /** Resets the arena and retires its handle. Its records stay. */
    MEMPROF_API void memprof_arena_destroy(memprof_arena *arena)
        MEMPROF_OR((void)0)

    /* Scopes, for unit tests. A scope sees each heap block that the thread
       which began it allocates, also under sampling or a pause. Scopes may
       nest. */

    typedef struct memprof_scope memprof_scope;

typedef struct memprof_usage {
  uint64_t calls, bytes, peak_bytes, live_calls, live_bytes;
} memprof_usage;

/** Returns NULL when the runtime cannot see the program's allocations. */
MEMPROF_API memprof_scope *memprof_scope_begin(void) MEMPROF_OR(return NULL)
    /** `type` is a canonical name, or NULL for all blocks. */
    MEMPROF_API int memprof_scope_read(const memprof_scope *scope,
                                       const char *type, memprof_usage *out)
        MEMPROF_OR(if (out) __builtin_memset(out, 0, sizeof *out); return 0)
    /** Puts the stacks that allocated, or with `only_live` that still hold
       blocks, into `text` as snprintf would, and returns their whole length. */
    MEMPROF_API size_t
    memprof_scope_describe(const memprof_scope *scope, const char *type,
                           int only_live, char *text, size_t capacity)
        MEMPROF_OR(if (text && capacity) *text = 0; return 0)
    /** `MEMPROF_TYPED(T, memprof_typed_name())` is the canonical name of T, as
       a string that lasts; or NULL in code that is not instrumented. */
    MEMPROF_API const void *memprof_typed_name(void)
        MEMPROF_OR(return NULL) MEMPROF_API
    int memprof_scope_end(memprof_scope *scope) MEMPROF_OR(return 0)

    /* Fibers, for libraries other than ucontext and Boost.Context:

         void *state = memprof_fiber_leave();
         switch_stacks(from, to);
         memprof_fiber_return(state);

       The three belong in one function, and the switch must be assembly or
       MEMPROF_NO_INSTRUMENT. A fiber that starts needs no call. */

    MEMPROF_API void *memprof_fiber_leave(void)
        MEMPROF_OR(return NULL) MEMPROF_API
    void memprof_fiber_return(void *state) MEMPROF_OR((void)0)

#ifdef __cplusplus
}
#endif

#ifdef MEMPROF_DISABLE
#pragma GCC diagnostic pop
#endif
#undef MEMPROF_API
#undef MEMPROF_OR

/* NOLINTEND(modernize-*,readability-identifier-naming) */

#endif /* MEMPROF_MEMPROF_H */
