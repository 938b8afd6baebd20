// Following `advise` saves what it said: of unused capacity, to the byte.
//
// RUN: %fresh_folder && %cxx -O1 %s -o app
// RUN: for cure in none shrink apart; do %memprof run --report /dev/null --scan none -o $cure.mprof -- ./app $cure; done
// RUN: saving() { %memprof advise $1.mprof --json | %json "sum(f['saved_bytes'] for f in j['findings'] if f['kind'] == '$2')"; }
// RUN: figure() { %memprof rss $1.mprof --json | %json "$2"; }
//
// RUN: test $(saving none unused_capacity) = 360000 && test $(saving shrink unused_capacity) = 0
// RUN: test $(($(figure none 'j["scan"]["bytes"]') - $(figure shrink 'j["scan"]["bytes"]'))) = 360000
//
// RUN: said=$(saving none pinning) && test $said -gt 7000000 && test $(saving apart pinning) = 0
// RUN: heap='sum(j["memory"]["parts"][part] for part in ("live", "rounding", "pinned", "free"))'
// RUN: saved=$(($(figure none "$heap") - $(figure apart "$heap")))
// RUN: test $saved -gt $((said * 9 / 10)) && test $saved -lt $((said * 11 / 10))
// RUN: figure none 'j["max_rss_bytes"] >= j["memory"]["rss"]' | grep True
//
// Under sampling, what is not known is not given as zero.
// RUN: %memprof run --sample 4k --report report -o sampled.mprof -- ./app none
// RUN: grep 'Lost  *no verdict: .*sampled' report && not grep estimate, report
// RUN: %memprof rss sampled.mprof | FileCheck %s
// CHECK: warning: {{.*}}sampled
// CHECK: ? ? pinned
// CHECK-NOT: trim
// RUN: figure sampled 'j["trim_bytes"]' | grep -x None
// RUN: %memprof diff sampled.mprof sampled.mprof | not grep warning:

#include <malloc.h>
#include <memprof/memprof.h>
#include <string.h>
#include <vector>

constexpr int Count = 2000;

struct Session {
  std::vector<int> History;
};
struct Request {
  char Body[4000];
};
struct Receipt {
  long Id[2];
};

Session Sessions[100];
Request *volatile Requests[Count];
Receipt *volatile Receipts[Count];

int main(int, char **Arguments) {
  for (Session &Each : Sessions) {
    Each.History.reserve(1000);
    Each.History.resize(100);
    if (strcmp(Arguments[1], "shrink") == 0)
      Each.History.shrink_to_fit();
  }

  Receipt *Apart =
      strcmp(Arguments[1], "apart") == 0 ? new Receipt[Count]() : nullptr;
  for (int At = 0; At < Count; ++At) {
    Requests[At] = new Request();
    Receipts[At] = Apart ? Apart + At : new Receipt();
  }
  for (Request *Each : Requests)
    delete Each;
  malloc_trim(0);
  memprof_scan("after");
}
