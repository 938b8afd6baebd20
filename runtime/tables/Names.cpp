//===- Names.cpp - Interned strings ---------------------------------------===//

#include "tables/Names.h"

#include "support/Lock.h"
#include "tables/InternTable.h"

#include <string.h>

namespace mprof::rt {
namespace {

InternTable<Name> Names;

uint64_t hashOfText(std::string_view Text) {
  uint64_t Hash = Text.size();
  for (; Text.size() >= sizeof Hash; Text.remove_prefix(sizeof Hash)) {
    uint64_t Word = 0;
    memcpy(&Word, Text.data(), sizeof Word);
    Hash = hashOf(Hash, Word);
  }
  uint64_t Rest = 0;
  for (const char C : Text)
    Rest = Rest << 8 | static_cast<unsigned char>(C);
  return hashOf(Hash, Rest);
}

} // namespace

const Name *internName(const char *Text) {
  return Text ? internName(std::string_view(Text)) : nullptr;
}

const Name *findName(std::string_view Text) {
  return Names.find({Text, hashOfText(Text)});
}

const Name *internName(std::string_view Text) {
  MEMPROF_ASSERT(RuntimeLock::isHeldByThisThread());
  const uint64_t Hash = hashOfText(Text);
  if (const Name *Known = Names.find({Text, Hash}))
    return Known;
  auto *Copy = static_cast<char *>(allocateForever(Text.size() + 1, 1));
  if (!Copy)
    return nullptr;
  memcpy(Copy, Text.data(), Text.size());
  return Names.intern({{Copy, Text.size()}, Hash});
}

} // namespace mprof::rt
