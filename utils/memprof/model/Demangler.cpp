//===- Demangler.cpp - Demangling within a budget -------------------------===//

#include "model/Demangler.h"

#include "llvm/Demangle/ItaniumDemangle.h"
#include "llvm/Support/Allocator.h"
#include "llvm/Support/MathExtras.h"

#include <algorithm>
#include <vector>

namespace mprof {
namespace {

namespace itanium = llvm::itanium_demangle;
using itanium::Node;

constexpr uint32_t MaxDepth = 256;
constexpr uint64_t BytesPerNode = 4;
constexpr uint64_t BudgetPerMangledByte = 32;
constexpr uint64_t MaxGrowthOfOneName = uint64_t{4} << 20;

/// What printing a node takes, back-references expanded.
struct alignas(16) Cost {
  uint64_t Bytes = BytesPerNode;
  uint64_t PackSize = 1; ///< Of the longest parameter pack inside.
  uint32_t Depth = 1;
  bool RefersForward = false;

  static const Cost &of(const Node *N) {
    return reinterpret_cast<const Cost *>(N)[-1];
  }

  template <class Part> void add(const Part &P) {
    if constexpr (std::is_same_v<Part, itanium::NodeArray>) {
      for (const Node *Element : P)
        addChild(Element);
    } else if constexpr (std::is_convertible_v<Part, const Node *>) {
      addChild(P);
    } else if constexpr (std::is_same_v<Part, std::string_view>) {
      Bytes = llvm::SaturatingAdd<uint64_t>(Bytes, P.size());
    }
  }

  void addChild(const Node *N) {
    if (!N)
      return;
    const Cost &Child = of(N);
    Bytes = llvm::SaturatingAdd(Bytes, Child.Bytes);
    PackSize = std::max(PackSize, Child.PackSize);
    Depth = std::max(Depth, Child.Depth + 1);
    RefersForward |= Child.RefersForward;
  }

  /// A pack prints one element at a time, once for each turn of an expansion.
  void makePack(itanium::NodeArray Elements) {
    PackSize = std::max<uint64_t>(PackSize, Elements.size());
    Bytes = BytesPerNode;
    for (const Node *Element : Elements)
      Bytes = std::max(Bytes, of(Element).Bytes);
  }
};

/// A frame starts with the function's name, also for a template.
template <class... Parts>
itanium::FunctionEncoding *makeWithoutReturnType(void *At, const Node *,
                                                 const Parts &...Rest) {
  return new (At) itanium::FunctionEncoding(nullptr, Rest...);
}

/// The parser's allocator. It puts each node's Cost just before the node.
class CostingAllocator {
public:
  void reset() {}

  template <class T, class... Parts> T *makeNode(Parts &&...P) {
    Cost Total;
    (Total.add(P), ...);
    if constexpr (std::is_same_v<T, itanium::ParameterPack>)
      Total.makePack(P...);
    if constexpr (std::is_same_v<T, itanium::ParameterPackExpansion> ||
                  std::is_same_v<T, itanium::SizeofParamPackExpr> ||
                  std::is_same_v<T, itanium::FoldExpr>)
      Total.Bytes = llvm::SaturatingMultiply(Total.Bytes, Total.PackSize);
    constexpr bool IsForward =
        std::is_same_v<T, itanium::ForwardTemplateReference>;
    Total.RefersForward |= IsForward;

    Cost *Prefix =
        new (Memory.Allocate(sizeof(Cost) + sizeof(T), alignof(Cost)))
            Cost(Total);
    T *Made = nullptr;
    if constexpr (std::is_same_v<T, itanium::FunctionEncoding>)
      Made = makeWithoutReturnType(Prefix + 1, P...);
    else
      Made = new (Prefix + 1) T(std::forward<Parts>(P)...);
    if constexpr (IsForward)
      ForwardReferences.push_back(Made);
    return Made;
  }

  void *allocateNodeArray(size_t Count) {
    return static_cast<void *>(Memory.Allocate<Node *>(Count));
  }

  /// The bytes that printing `Root` takes, or the most there can be if it is
  /// too deep or tangled to say.
  uint64_t bytesToPrint(const Node *Root) const {
    // A forward reference's target was not known when its users were costed.
    uint64_t Factor = 1;
    for (const auto *Reference : ForwardReferences) {
      if (!Reference->Ref)
        return UINT64_MAX;
      const Cost &Target = Cost::of(Reference->Ref);
      if (Target.RefersForward || Target.PackSize > 1 ||
          Target.Depth > MaxDepth)
        return UINT64_MAX;
      Factor = std::max(Factor, Target.Bytes / BytesPerNode);
    }
    const Cost &Whole = Cost::of(Root);
    return Whole.Depth > MaxDepth
               ? UINT64_MAX
               : llvm::SaturatingMultiply(Whole.Bytes, Factor);
  }

private:
  llvm::BumpPtrAllocator Memory;
  std::vector<const itanium::ForwardTemplateReference *> ForwardReferences;
};

/// LLVM's parser, with a limit on each rule through which it can recurse.
class ShallowParser
    : public itanium::AbstractManglingParser<ShallowParser, CostingAllocator> {
  using Base = AbstractManglingParser;

public:
  using Base::Base;

#define MEMPROF_LIMIT_DEPTH(Rule)                                              \
  template <class... Arguments> Node *Rule(Arguments... A) {                   \
    const itanium::ScopedOverride<uint32_t> Deeper(Depth, Depth + 1);          \
    return Depth > MaxDepth ? nullptr : Base::Rule(A...);                      \
  }
  MEMPROF_LIMIT_DEPTH(parseBracedExpr)
  MEMPROF_LIMIT_DEPTH(parseEncoding)
  MEMPROF_LIMIT_DEPTH(parseExpr)
  MEMPROF_LIMIT_DEPTH(parseName)
  MEMPROF_LIMIT_DEPTH(parseQualifiedType)
  MEMPROF_LIMIT_DEPTH(parseTemplateArg)
  MEMPROF_LIMIT_DEPTH(parseTemplateParamDecl)
  MEMPROF_LIMIT_DEPTH(parseType)
#undef MEMPROF_LIMIT_DEPTH

private:
  uint32_t Depth = 0;
};

} // namespace

std::string Demangler::demangle(std::string_view Name) {
  if (!Name.starts_with("_Z"))
    return std::string(Name);
  Budget += BudgetPerMangledByte * Name.size();

  ShallowParser Parser(Name.data(), Name.data() + Name.size());
  const Node *Root = Parser.parse();
  const uint64_t Bytes =
      Root ? Parser.ASTAllocator.bytesToPrint(Root) : UINT64_MAX;
  if (Bytes > std::min(Budget, Name.size() + MaxGrowthOfOneName))
    return std::string(Name);
  Budget -= Bytes;

  itanium::OutputBuffer Buffer;
  Root->print(Buffer);
  std::string Text{std::string_view(Buffer)};
  std::free(Buffer.getBuffer());
  return Text;
}

} // namespace mprof
