/*===- typed.h - Naming a block's type at a call ------------------*- C -*-===*\
|*                                                                            *|
|* For the blocks whose type MemProf cannot find by itself. This header needs *|
|* no library, and the macro adds no code.                                    *|
|*                                                                            *|
\*===----------------------------------------------------------------------===*/

#ifndef MEMPROF_TYPED_H
#define MEMPROF_TYPED_H

/** Makes a call, and says that the block it allocates holds objects of `type`:

      void *rows = MEMPROF_TYPED(struct Row, malloc(table->bytes));
      MEMPROF_TYPED(struct Row, table_reserve(table, 100));

    The value is the call's. A type with a comma in it needs an alias. */
#if defined(__clang__) && !defined(MEMPROF_DISABLE)
#define MEMPROF_TYPED(type, ...)                                               \
  ((void)sizeof("mprof.type"), (void)sizeof(type), (__VA_ARGS__))
#else
#define MEMPROF_TYPED(type, ...) (__VA_ARGS__)
#endif

#endif /* MEMPROF_TYPED_H */
