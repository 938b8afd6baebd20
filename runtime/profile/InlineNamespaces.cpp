//===- InlineNamespaces.cpp - From modules' notes to the profile ----------===//

#include "profile/InlineNamespaces.h"

#include "profile/Publish.h"
#include "support/Lock.h"
#include "system/LinkedImage.h"

#include "memprof/inline_namespaces.h"

namespace mprof::rt {
namespace {

struct InlineNamespace {
  const rt::Name *Name;
  InlineNamespace *Next = nullptr;
  uint32_t Generation = 0; ///< Of the profile that has it.

  uint64_t hash() const { return hashOf(Name); }
  bool operator==(const InlineNamespace &Other) const {
    return Name == Other.Name;
  }
};

InternTable<InlineNamespace> Namespaces;
InlineNamespace *NewestNamespace;

void addNamespace(std::string_view Text) {
  const RuntimeLock Locked;
  const InlineNamespace Wanted = {internName(Text)};
  if (Wanted.Name && !Namespaces.find(Wanted))
    if (InlineNamespace *Added = Namespaces.intern(Wanted))
      pushAtomically(NewestNamespace, Added);
}

void readNotes(std::string_view Notes) {
  constexpr std::string_view Owner(inline_namespaces::NoteOwner,
                                   sizeof inline_namespaces::NoteOwner);
  while (Notes.size() >= sizeof(Elf64_Nhdr)) {
    const auto &Head = *reinterpret_cast<const Elf64_Nhdr *>(Notes.data());
    const size_t Text = sizeof Head + roundUp(Head.n_namesz, 4);
    const size_t End = Text + roundUp(Head.n_descsz, 4);
    if (End > Notes.size())
      return;
    if (Head.n_type == inline_namespaces::NoteType &&
        std::string_view(Notes.data() + sizeof Head, Head.n_namesz) == Owner)
      addNamespace({Notes.data() + Text, Head.n_descsz});
    Notes.remove_prefix(End);
  }
}

} // namespace

void readInlineNamespacesOf(const void *Address) {
  anyLoadedObject([Address](const dl_phdr_info &Loaded) {
    const LinkedImage Image(Loaded);
    if (!Image.holds(Address))
      return false;
    for (const Elf64_Phdr &Part :
         std::span(Loaded.dlpi_phdr, Loaded.dlpi_phnum))
      if (const auto *Start =
              reinterpret_cast<const char *>(Image.base() + Part.p_vaddr);
          Part.p_type == PT_NOTE && Image.holds(Start))
        readNotes({Start, Part.p_memsz});
    return true;
  });
}

void publishInlineNamespaces() {
  for (InlineNamespace *At = NewestNamespace;
       At && At->Generation != profileGeneration(); At = At->Next) {
    appendRecord(format::InlineNamespace{{format::Kind::InlineNamespace, 0},
                                         publish(At->Name)});
    At->Generation = profileGeneration();
  }
}

} // namespace mprof::rt
