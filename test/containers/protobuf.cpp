// REQUIRES: protobuf
// RUN: %fresh_folder
// RUN: %cxx -std=c++17 -w %s -lprotobuf-lite -o prog
// RUN: %memprof run --report /dev/null -- ./prog
// RUN: %expect %s profiles
// RUN: %memprof report profiles --width 200 | FileCheck %s

#if __has_include(<google/protobuf/repeated_field.h>)
#include <google/protobuf/map.h>
#include <google/protobuf/repeated_field.h>
#include <memprof/memprof.h>

struct All {
  // HELD: scan=s path=all>All::times calls=1
  google::protobuf::RepeatedField<long> times;
  // HELD: scan=s type=char path=all>All::names calls=9
  google::protobuf::RepeatedPtrField<std::string> names;
  // CHECK: google::protobuf::Map<long, long> node
  // HELD: scan=s type_like=*Node path=all>All::prices calls=9
  google::protobuf::Map<long, long> prices;
} all;
const char *observers[9];

int main() {
  for (const char *&observer : observers) {
    all.times.Add(1);
    all.prices[all.times.size()] = 1;
    observer = all.names.Add()->assign(100, 'x').c_str();
  }
  return memprof_scan("s");
}
#endif
