// Frames skipped by an exception that code which was not rebuilt catches are
// gone: the stack stays flat.
//
// DEFINE: %{opt} = -O0
// DEFINE: %{check} = %fresh_folder \
// DEFINE:   && %plain_cxx %{opt} -DPART -c %s -o part.o \
// DEFINE:   && %cxx %{opt} %s part.o -o prog \
// DEFINE:   && ./prog \
// DEFINE:   && %expect %s profiles
// RUN: %{check}
// REDEFINE: %{opt} = -O2
// RUN: %{check}

int runAll(void (*job)(int), int count);

#ifdef PART
int runAll(void (*job)(int), int count) {
  int failures = 0;
  for (int i = 0; i < count; ++i) {
    try {
      job(i);
    } catch (int) {
      ++failures;
    }
  }
  return failures;
}
#else
#define NOINLINE __attribute__((noinline))
struct Request {
  long id, flags;
};
struct Summary {
  long failures;
};
void *volatile sink;
volatile int accepted;

NOINLINE static void reject(int id) {
  if (id >= 0)
    throw id;
}
NOINLINE static void validate(int id) {
  reject(id);
  accepted = 1;
}

// EXPECT: type=Request in=job stack=main$ alloc_calls=100000 alloc_bytes=1600000 live_calls=0 records<=10
// EXPECT: type=Request in=validate alloc_calls=0
// EXPECT: type=Request stack=job<job alloc_calls=0
static void job(int id) {
  Request *request = new Request;
  sink = request;
  delete request;
  validate(id);
  accepted = 2;
}

// EXPECT: type=Summary stack=summarise<main$ alloc_calls=1 alloc_bytes=8
NOINLINE static void summarise(int failures) { sink = new Summary{failures}; }

int main() {
  int failures = runAll(job, 100000);
  summarise(failures);
  return failures != 100000 || accepted;
}
#endif
