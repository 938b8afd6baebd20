//===- Containers.cpp - The classes that own what they point to -----------===//

#include "ast/Containers.h"

#include "clang/AST/DeclTemplate.h"
#include "clang/AST/RecordLayout.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace mprof::frontend {
namespace {

// libstdc++'s name comes first, then libc++'s. A class that only wraps another,
// as `map` does its tree, needs no row. A multimap shares its node type with a
// map, and is shown as one.
constexpr auto StandardContainers = [] {
  using enum MemberRole;
  // clang-format off
  return std::to_array<Container>({
    {"basic_string", {{{Owner, "_M_p|__l.__data_",
                        "_M_string_length|__l.__size_",
                        "_M_allocated_capacity|__l.__cap_",
                        "__l.__is_long_"}}}},
    {"vector", {{{Owner, "_M_start|__begin_", "_M_finish|__end_",
                  "_M_end_of_storage|__cap_|__end_cap_"}}}},
    {"valarray", {{{Owner, "_M_data|__begin_"}}}},
    {"deque", {{{Chunks, "_M_map|__map_.__front_cap_|__map_.__first_",
                 "_M_start._M_node|__map_.__begin_",
                 "_M_finish._M_node|__map_.__end_"},
                {Links, "_M_start|__map_.__begin_"},
                {Links, "_M_finish|__map_.__end_"}}}},

    {"list", {{{Node, "_M_next|__next_"}, {Links, "_M_prev|__prev_"}}}},
    {"_List_node|__list_node",
     {{{RingNode, "_M_next|__next_"}, {Links, "_M_prev|__prev_"},
       {Storage, "_M_storage"}, {Value, "_M_data|__value_"}}},
     {"std::list", "node"}},

    {"forward_list", {{{Node, "_M_next|__next_"}}}},
    {"_Fwd_list_node|__forward_list_node",
     {{{Node, "_M_next|__next_"}, {Storage, "_M_storage"},
       {Value, "__value_"}}},
     {"std::forward_list", "node"}},

    {"_Rb_tree|__tree", {{{Node, "_M_parent|__left_"},
                          {Links, "_M_left|__begin_node_"},
                          {Links, "_M_right"}}}},
    {"_Rb_tree_node|__tree_node",
     {{{Node, "_M_left|__left_"}, {Node, "_M_right|__right_"},
       {Links, "_M_parent|__parent_"}, {Storage, "_M_storage"},
       {Value, "_M_value_field|__value_"}}},
     {"std::set", "node", "std::map"}},

    {"_Hashtable|__hash_table", {{{Owner, "_M_buckets|__bucket_list_"},
                                  {Node, "_M_nxt|__next_"},
                                  {Links, "_M_single_bucket"}}}},
    {"_Hash_node|__hash_node",
     {{{Node, "_M_nxt|__next_"}, {Storage, "_M_storage"}, {Value, "__value_"}}},
     {"std::unordered_set", "node", "std::unordered_map"}},
    {.Classes = "_Hash_node_base|__hash_node_base",
     .Buckets = "std::unordered_map/set bucket"},

    {"unique_ptr", {{{Owner, "_M_t|__ptr_"}}}},
    {"shared_ptr|__shared_ptr", {{{Owner, "_M_ptr|__ptr_"},
                                  {Counter, "_M_pi|__cntrl_"}}}},
    {"_Sp_counted_ptr_inplace|__shared_ptr_emplace",
     {{{.Role = Storage, .Path = "_M_storage", .When = "_M_use_count"},
       {.Role = Storage, .Path = "__storage_", .When = "__shared_owners_",
        .Absent = -1}}},
     {"std::shared_ptr", "block"}},
    {"_Sp_counted_ptr|_Sp_counted_deleter|__shared_ptr_pointer",
     {{{Links, "_M_ptr|__ptr_|__data_"}}},
     {.Owner = "std::shared_ptr", .Role = "control block",
      .PointsToElement = true}},
    {"_Function_base|__value_func", {{{Words, "_M_functor|__buf_"},
                                      {Node, "__f_"}}}},
    {"_Result|__assoc_state", {{{.Role = Storage, .Path = "_M_storage|__value_",
                                 .When = "_M_initialized|__state_"}}}},
    {"any", {{{Words, "_M_storage|__s_"}}}},

    {"optional", {{{.Role = Value, .Path = "_M_value|__val_",
                    .When = "_M_engaged|__engaged_"}}}},
    {"variant", {{{.Role = Alternatives, .Path = "_M_u|__data",
                   .When = "_M_index|__index"}}}},

    {"weak_ptr|__weak_ptr|__normal_iterator|_Deque_iterator|_List_iterator|"
     "_List_const_iterator|_Fwd_list_iterator|_Fwd_list_const_iterator|"
     "_Rb_tree_iterator|_Rb_tree_const_iterator|_Node_iterator_base|"
     "__wrap_iter|__deque_iterator|__list_iterator|__list_const_iterator|"
     "__forward_list_iterator|__forward_list_const_iterator|__tree_iterator|"
     "__tree_const_iterator|__hash_iterator|__hash_const_iterator",
     {{{Links}}}},
  });
  // clang-format on
}();

struct ContainerLibrary {
  StringRef Namespace; ///< The outermost one.
  ArrayRef<Container> Containers;
  /// None of its classes has steps, not even one without a row.
  bool IsAllInsides;
};

constexpr ContainerLibrary ContainerLibraries[] = {
    {"std", StandardContainers, true}, {"__gnu_cxx", StandardContainers, true}};

const ContainerLibrary *libraryOf(const RecordDecl *Class) {
  StringRef Outermost;
  for (const DeclContext *Scope = Class; Scope; Scope = Scope->getParent())
    if (const auto *Namespace = dyn_cast<NamespaceDecl>(Scope))
      Outermost = Namespace->getName();
  for (const ContainerLibrary &Library : ContainerLibraries)
    if (Library.Namespace == Outermost)
      return &Library;
  return nullptr;
}

/// Calls `Visit` for the named members of `Whole`, and those of its bases.
void forEachMemberOf(
    const ASTContext &Context, const FoundMember &Whole,
    llvm::function_ref<void(StringRef, const FoundMember &)> Visit) {
  const RecordDecl *Record = Whole.Type->getAsRecordDecl();
  if (!Record || !(Record = Record->getDefinition()))
    return;
  const ASTRecordLayout &Layout = Context.getASTRecordLayout(Record);
  if (const auto *Class = dyn_cast<CXXRecordDecl>(Record))
    for (const CXXBaseSpecifier &Base : Class->bases()) {
      // A comparator or an allocator may be a base, and the user's.
      if (Base.isVirtual() || !libraryOf(Base.getType()->getAsRecordDecl()))
        continue;
      const uint64_t Bits = Context.toBits(
          Layout.getBaseClassOffset(Base.getType()->getAsCXXRecordDecl()));
      forEachMemberOf(Context, {Base.getType(), Whole.OffsetBits + Bits},
                      Visit);
    }
  for (const FieldDecl *Field : Record->fields()) {
    const FoundMember Member = {
        Field->getType(),
        Whole.OffsetBits + Layout.getFieldOffset(Field->getFieldIndex()),
        Field->isBitField()};
    if (Field->isAnonymousStructOrUnion())
      forEachMemberOf(Context, Member, Visit);
    else
      Visit(Field->getName(), Member);
  }
}

/// Goes through the members inside `Whole`, nearest first, until `Visit` says
/// that it is done.
void searchMembers(
    const ASTContext &Context, const FoundMember &Whole,
    llvm::function_ref<bool(StringRef, const FoundMember &)> Visit) {
  // A container's own members are few, but a payload's need not be.
  constexpr size_t MaxClasses = 32;
  SmallVector<FoundMember> Classes = {Whole};
  bool IsDone = false;
  for (size_t Next = 0; !IsDone && Next < std::min(Classes.size(), MaxClasses);
       ++Next)
    forEachMemberOf(Context, FoundMember(Classes[Next]),
                    [&](StringRef Name, const FoundMember &Member) {
                      IsDone = IsDone || Visit(Name, Member);
                      if (libraryOf(Member.Type->getAsRecordDecl()))
                        Classes.push_back(Member);
                    });
}

std::optional<FoundMember> followPath(const ASTContext &Context,
                                      FoundMember Whole, StringRef Path) {
  for (const StringRef Wanted : llvm::split(Path, '.')) {
    std::optional<FoundMember> Found;
    searchMembers(Context, Whole, [&](StringRef Name, const FoundMember &At) {
      if (Name == Wanted)
        Found = At;
      return Found.has_value();
    });
    if (!Found)
      return std::nullopt;
    Whole = *Found;
  }
  return Whole;
}

void appendTypeArguments(ArrayRef<TemplateArgument> Arguments,
                         SmallVectorImpl<QualType> &Types) {
  for (const TemplateArgument &Argument : Arguments) {
    if (Argument.getKind() == TemplateArgument::Pack)
      appendTypeArguments(Argument.pack_elements(), Types);
    else
      Types.push_back(Argument.getKind() == TemplateArgument::Type
                          ? Argument.getAsType()
                          : QualType());
  }
}

} // namespace

const Container *containerOf(QualType Type) {
  const RecordDecl *Class = Type->getAsRecordDecl();
  const ContainerLibrary *Library = libraryOf(Class);
  if (!Library)
    return nullptr;
  for (const Container &Row : Library->Containers)
    if (llvm::is_contained(llvm::split(Row.Classes, '|'), Class->getName()))
      return &Row;
  return nullptr;
}

bool isLibraryClass(QualType Type) {
  const ContainerLibrary *Library = libraryOf(Type->getAsRecordDecl());
  return Library && (Library->IsAllInsides || containerOf(Type));
}

SmallVector<QualType> typeArgumentsOf(QualType Type) {
  SmallVector<QualType> Types;
  if (const auto *Instance = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
          Type->getAsCXXRecordDecl()))
    appendTypeArguments(Instance->getTemplateArgs().asArray(), Types);
  return Types;
}

std::optional<FoundMember> findMember(const ASTContext &Context, QualType Class,
                                      StringRef Path) {
  if (Path.empty())
    return std::nullopt;
  for (const StringRef Choice : llvm::split(Path, '|'))
    if (auto Found = followPath(Context, {Class}, Choice))
      return Found;
  return std::nullopt;
}

SmallVector<FoundMember> pointersIn(const ASTContext &Context,
                                    const FoundMember &Whole) {
  SmallVector<FoundMember> Pointers;
  const auto Consider = [&](StringRef, const FoundMember &Member) {
    if (Member.Type->isPointerType() && !Member.Type->isFunctionPointerType())
      Pointers.push_back(Member);
    return false;
  };
  Consider("", Whole);
  searchMembers(Context, Whole, Consider);
  return Pointers;
}

} // namespace mprof::frontend
