//===- Publish.h - Writes interned values into the profile ------*- C++ -*-===//
//
// Each is written when a bucket first needs it, and once. These need the
// runtime lock, and return 0 for null and when there is no room.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_RUNTIME_PROFILE_PUBLISH_H
#define MEMPROF_RUNTIME_PROFILE_PUBLISH_H

#include "profile/Labels.h"
#include "profile/ProfileFile.h"
#include "stack/Stacks.h"
#include "types/Types.h"

#include "memprof/profile_format.h"

namespace mprof::rt {

/// Arenas with the same kind and name are one in the profile.
struct ArenaName {
  const rt::Name *Kind, *Name;
  mutable Published InFile = {};

  uint64_t hash() const { return hashOf(Kind, Name); }
  bool operator==(const ArenaName &Other) const {
    return Kind == Other.Kind && Name == Other.Name;
  }
};

/// Values in the order that they were written. A forked child's is empty.
template <class T> class PublishedList {
public:
  void append(T &Value) {
    Value.Next = nullptr;
    storeRelease(first() ? Last->Next : First, &Value);
    Last = &Value;
    storeRelease(Generation, profileGeneration());
  }

  T *first() const {
    return loadAcquire(Generation) == profileGeneration() ? First : nullptr;
  }

  bool endsWith(const T &Value) const { return first() && Last == &Value; }

private:
  T *First = nullptr, *Last = nullptr;
  uint32_t Generation = 0;
};

format::Ref publish(const Name *Value);
format::Ref publish(const Stack *Value);
format::Ref publish(const Type *Value);
format::Ref publish(const Label *Value);
format::Ref publish(const ArenaName *Value);

} // namespace mprof::rt

#endif // MEMPROF_RUNTIME_PROFILE_PUBLISH_H
