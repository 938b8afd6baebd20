/*===- disabled.h - The API under MEMPROF_DISABLE -----------------*- C -*-===*\
|*                                                                            *|
|* Only memprof.h includes this. Each function does nothing: figures read as  *|
|* 0, handles are NULL, and nothing fails.                                    *|
|*                                                                            *|
\*===----------------------------------------------------------------------===*/

#ifdef MEMPROF_API

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"

/* NOLINTBEGIN(modernize-*,readability-identifier-naming) */

MEMPROF_API void memprof_read_stats(memprof_stats *out) {
  if (out)
    __builtin_memset(out, 0, sizeof *out);
}
MEMPROF_API size_t memprof_read_size_classes(memprof_size_class *out,
                                             size_t capacity) {
  return 0;
}
MEMPROF_API size_t memprof_read_records(memprof_record *out, size_t capacity,
                                        int include_freed) {
  return 0;
}

MEMPROF_API uint64_t memprof_set_sample_bytes(uint64_t bytes) { return 0; }
MEMPROF_API void memprof_pause(void) {}
MEMPROF_API void memprof_resume(void) {}
MEMPROF_API int memprof_write_snapshot(const char *path) { return 0; }
MEMPROF_API int memprof_scan(const char *name) { return 0; }
MEMPROF_API int memprof_write_report(int fd) { return 0; }
MEMPROF_API void memprof_count(const char *name, uint64_t events) {}

MEMPROF_API void memprof_region_begin(const char *name) {}
MEMPROF_API void memprof_region_end(void) {}
MEMPROF_API void memprof_label_set(const char *key, const char *value) {}
MEMPROF_API const memprof_labels *memprof_labels_get(void) { return NULL; }
MEMPROF_API const memprof_labels *
memprof_labels_swap(const memprof_labels *labels) {
  return NULL;
}

MEMPROF_API memprof_arena *memprof_arena_create(const char *kind,
                                                const char *name) {
  return NULL;
}
MEMPROF_API void memprof_arena_note_alloc(memprof_arena *arena, void *block,
                                          size_t size) {}
MEMPROF_API void memprof_arena_note_free(memprof_arena *arena, void *block) {}
MEMPROF_API void memprof_arena_reset(memprof_arena *arena) {}
MEMPROF_API void memprof_arena_destroy(memprof_arena *arena) {}

MEMPROF_API memprof_scope *memprof_scope_begin(void) { return NULL; }
MEMPROF_API int memprof_scope_read(const memprof_scope *scope, const char *type,
                                   memprof_usage *out) {
  if (out)
    __builtin_memset(out, 0, sizeof *out);
  return 0;
}
MEMPROF_API size_t memprof_scope_describe(const memprof_scope *scope,
                                          const char *type, int only_live,
                                          char *text, size_t capacity) {
  if (text && capacity)
    *text = 0;
  return 0;
}
MEMPROF_API int memprof_scope_end(memprof_scope *scope) { return 0; }
MEMPROF_API const void *memprof_typed_name(void) { return NULL; }

MEMPROF_API void *memprof_fiber_leave(void) { return NULL; }
MEMPROF_API void memprof_fiber_return(void *state) {}

/* NOLINTEND(modernize-*,readability-identifier-naming) */

#pragma GCC diagnostic pop

#endif /* MEMPROF_API */
