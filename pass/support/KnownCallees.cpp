//===- KnownCallees.cpp - What is known of library functions --------------===//

#include "support/KnownCallees.h"

#include "support/AllocatorTable.h"
#include "support/Attributes.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace mprof::pass {
namespace {

StringSet<> wordsOf(StringRef Text) {
  StringSet<> Words;
  while (!Text.empty()) {
    const auto [Word, Rest] = Text.split(' ');
    Words.insert(Word);
    Text = Rest;
  }
  return Words;
}

bool startsWithAny(StringRef Name, std::initializer_list<StringRef> Prefixes) {
  return any_of(Prefixes, [Name](StringRef P) { return Name.starts_with(P); });
}

bool isMathFunction(StringRef Name) {
  static const StringSet<> Names = wordsOf(
      "acos acosh asin asinh atan atan2 atanh cbrt ceil cos cosh erf erfc exp "
      "exp2 expm1 fabs floor fma fmax fmin fmod frexp hypot ldexp llround log "
      "log10 log1p log2 lrint lround modf nextafter pow remainder rint round "
      "scalbn sin sinh sqrt tan tanh trunc");
  return Names.contains(Name) ||
         ((Name.ends_with("f") || Name.ends_with("l")) &&
          Names.contains(Name.drop_back()));
}

bool isQuietLibraryFunction(StringRef Name) {
  static const StringSet<> Names = wordsOf(
      "memprof_arena_note_free "
      "malloc_usable_size bcmp memchr memcmp memcpy memmove mempcpy "
      "memrchr memset stpcpy strcasecmp strcat strchr strcmp strcpy strcspn "
      "strlen strncasecmp strncat strncmp strncpy strnlen strpbrk strrchr "
      "strspn strstr wcslen wmemcpy wmemmove wmemset atof atoi atol strtod "
      "strtof strtol strtoll strtoul strtoull tolower toupper localeconv abort "
      "_exit clock_gettime gettimeofday time pthread_mutex_lock "
      "pthread_mutex_trylock pthread_mutex_unlock pthread_getspecific "
      "__memcpy_chk __memmove_chk __memset_chk __stack_chk_fail "
      "__cxa_begin_catch __cxa_free_exception __cxa_guard_abort "
      "__cxa_guard_acquire __cxa_guard_release _ZSt9terminatev");
  if (const KnownAllocator *Known = findAllocator(Name))
    return Known->IsStandard && !Known->allocates();
  return Names.contains(Name) || isMathFunction(Name) ||
         startsWithAny(Name, {"_ZdlPv", "_ZdaPv", "_ZSt11_Hash_bytes",
                              "_ZSt18_Rb_tree_", "_ZSt28_Rb_tree_",
                              "_ZSt29_Rb_tree_", "_ZNSt8__detail15_List_node_",
                              "_ZNKSt8__detail20_Prime_rehash_policy"});
}

} // namespace

Function *calleeOf(const CallBase &Call) {
  return dyn_cast<Function>(
      Call.getCalledOperand()->stripPointerCastsAndAliases());
}

bool neverAllocates(const CallBase &Call) {
  if (returnsTwice(Call))
    return false;
  if (Call.isInlineAsm() || isa<IntrinsicInst>(Call) ||
      Call.hasFnAttr(NoBlockAttribute))
    return true;
  const Function *Callee = calleeOf(Call);
  if (Callee &&
      (Callee->isIntrinsic() ||
       (Callee->isDeclaration() && isQuietLibraryFunction(Callee->getName()))))
    return true;
  // `nounwind` alone rules nothing out. Nor does reading alone, since throwing
  // allocates the exception.
  return Call.doesNotThrow() &&
         (Call.onlyReadsMemory() || Call.onlyAccessesArgMemory());
}

bool isAllocatorName(StringRef Name) {
  if (const KnownAllocator *Known = findAllocator(Name))
    return Known->allocates();
  // A program's own placement forms, such as `operator new(size_t, Pool &)`.
  return startsWithAny(Name, {"_Znw", "_Zna"});
}

bool isLibraryFunction(const Function &F) {
  static const StringSet<> Names = wordsOf(
      "strdup strndup wcsdup asprintf vasprintf getline getdelim realpath "
      "getcwd fopen fdopen fclose fflush fread fwrite fgets fputs fputc putc "
      "putchar puts printf fprintf snprintf vprintf vfprintf vsnprintf opendir "
      "qsort dlopen pthread_create pthread_once pthread_setspecific mmap "
      "mmap64 "
      "mremap");
  const StringRef Name = F.getName();
  return F.isDeclaration() &&
         (Names.contains(Name) || isAllocatorName(Name) ||
          startsWithAny(Name, {"_ZSt", "_ZNSt", "_ZNKSt", "_ZNSo", "_ZNSi",
                               "_ZNSs", "__cxa_", "memprof_"}));
}

bool isMappingForAllocator(const CallBase &Call) {
  // One from each allocator's file that asks the kernel for memory.
  constexpr StringLiteral Marks[] = {
      "je_pages_map", "_mi_prim_alloc", "_mi_os_alloc",
      "_Z20TCMalloc_SystemAllocmPmm",
      "_ZN3rml8internal12getRawMemoryEm8PageType"};
  const Function *Callee = calleeOf(Call);
  return Callee &&
         is_contained({"mmap", "mmap64", "mremap", "syscall"},
                      Callee->getName()) &&
         any_of(Marks, [&Call](StringRef Name) {
           const Function *Mark = Call.getModule()->getFunction(Name);
           return Mark && !Mark->isDeclaration();
         });
}

bool growsContainer(const CallBase &Call) {
  constexpr StringLiteral Members[] = {"_M_realloc_",     "_M_mutate",
                                       "_M_rehash",       "_M_push_back_aux",
                                       "_back_slow_path", "__grow_by"};
  const Function *Callee = calleeOf(Call);
  return Callee && Callee->getName().starts_with("_ZNSt") &&
         any_of(Members, [Callee](StringRef Member) {
           return Callee->getName().contains(Member);
         });
}

bool switchesFibers(const CallBase &Call) {
  static const StringSet<> Names =
      wordsOf("swapcontext setcontext jump_fcontext ontop_fcontext");
  const Function *Callee = calleeOf(Call);
  return Callee &&
         (Names.contains(Callee->getName()) ||
          startsWithAny(Callee->getName(),
                        {"_ZN5boost7context6detail13jump_fcontext",
                         "_ZN5boost7context6detail14ontop_fcontext"}));
}

bool returnsTwice(const CallBase &Call) {
  return Call.hasFnAttr(Attribute::ReturnsTwice) ||
         Call.getIntrinsicID() == Intrinsic::eh_sjlj_setjmp;
}

} // namespace mprof::pass
