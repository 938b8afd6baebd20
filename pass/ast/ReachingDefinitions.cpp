//===- ReachingDefinitions.cpp - Where a local got its value --------------===//

#include "ast/ReachingDefinitions.h"

#include "ast/Budget.h"

#include "clang/Analysis/CFG.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace mprof::frontend {

class ReachingDefinitions::Graph {
public:
  explicit Graph(const FunctionDecl &Function) {
    CFG::BuildOptions Options;
    Options.setAllAlwaysAdd();
    Options.AddInitializers = true;
    Blocks = CFG::buildCFG(&Function, Function.getBody(),
                           &Function.getASTContext(), Options);
    if (!Blocks)
      return;
    LastVisit.resize(Blocks->getNumBlockIDs());
    for (const CFGBlock *Block : *Blocks)
      for (const auto [Index, Element] : llvm::enumerate(*Block))
        if (const std::optional<CFGStmt> Step = Element.getAs<CFGStmt>())
          place(*Step->getStmt(), {Block, Index});
  }

  /// Those of `All`, one variable's definitions, that reach `Use`.
  std::optional<Definitions> select(Definitions All, const Expr &Use) {
    const Position Start = Positions.lookup(Use.IgnoreParens());
    if (!Start.Block)
      return All;
    if (const auto Known = Answers.find(&Use); Known != Answers.end())
      return Known->second;

    Steps.addAllowance();
    const Variable &Indexed = index(All);
    DefinitionSet Found;
    if (Indexed.Escape)
      Found.insert(Indexed.Escape);
    bool ReachesEntry = false;
    if (!search(Indexed, Start, Found, ReachesEntry))
      return std::nullopt;
    auto Answer = Found.takeVector();
    if (ReachesEntry && All.front()->Is == Definition::Parameter)
      Answer.insert(Answer.begin(), All.front());
    // The graph has no edges into a `catch`.
    return Answers[&Use] =
               Answer.empty() ? All : Definitions(Answer).copy(Storage);
  }

private:
  /// Keeping a definition in an answer costs as much as this many blocks.
  static constexpr size_t StepsPerDefinition = 8;

  struct Position {
    const CFGBlock *Block = nullptr;
    size_t Index = 0;
  };
  using Placed = std::pair<size_t, const Definition *>;
  using DefinitionSet = llvm::SmallSetVector<const Definition *, 4>;

  struct Variable {
    /// The definitions in each block, the last one first.
    llvm::SmallDenseMap<const CFGBlock *, SmallVector<Placed, 1>> InBlock;
    /// Set if its address is at large. That reaches every use.
    const Definition *Escape = nullptr;
  };

  /// An initialiser takes effect at its declaration.
  void place(const Stmt &Step, Position Here) {
    Positions[&Step] = Here;
    if (const auto *Declaration = dyn_cast<DeclStmt>(&Step))
      for (const Decl *Declared : Declaration->decls())
        if (const auto *Local = dyn_cast<VarDecl>(Declared);
            Local && Local->getInit())
          Positions[Local->getInit()] = Here;
  }

  const Variable &index(Definitions All) {
    const auto [Entry, IsNew] = Variables.try_emplace(All.front());
    Variable &Indexed = Entry->second;
    if (!IsNew)
      return Indexed;
    for (const Definition *Defined : All) {
      if (Defined->Is == Definition::Unknown)
        Indexed.Escape = Defined;
      else if (const Position At = Positions.lookup(Defined->At); At.Block)
        Indexed.InBlock[At.Block].emplace_back(At.Index, Defined);
    }
    for (auto &InBlock : llvm::make_second_range(Indexed.InBlock))
      llvm::sort(InBlock, [](const Placed &A, const Placed &B) {
        return A.first > B.first;
      });
    return Indexed;
  }

  /// The definitions before `End` in its block, the last one first.
  static ArrayRef<Placed> before(const Variable &Indexed, Position End) {
    const auto Entry = Indexed.InBlock.find(End.Block);
    if (Entry == Indexed.InBlock.end())
      return {};
    const ArrayRef<Placed> InBlock = Entry->second;
    return {llvm::partition_point(
                InBlock, [&](const Placed &P) { return P.first >= End.Index; }),
            InBlock.end()};
  }

  /// Walks back from `Use`, along each path as far as a definition that hides
  /// the earlier ones. Returns false when the budget ran out.
  bool search(const Variable &Indexed, Position Use, DefinitionSet &Found,
              bool &ReachesEntry) {
    ++Searches;
    SmallVector<Position> Pending = {Use};
    while (!Pending.empty()) {
      const Position End = Pending.pop_back_val();
      bool IsHidden = false;
      for (const auto &[At, Defined] : before(Indexed, End)) {
        if (!Steps.spend(StepsPerDefinition))
          return false;
        Found.insert(Defined);
        IsHidden = Defined->Is != Definition::Shared;
        if (IsHidden)
          break;
      }
      if (IsHidden)
        continue;
      if (!Steps.spend(End.Block->pred_size()))
        return false;
      ReachesEntry |= End.Block == &Blocks->getEntry();
      for (const CFGBlock *Before : End.Block->preds())
        if (Before && std::exchange(LastVisit[Before->getBlockID()],
                                    Searches) != Searches)
          Pending.push_back({Before, Before->size()});
    }
    return true;
  }

  std::unique_ptr<CFG> Blocks;
  llvm::DenseMap<const Stmt *, Position> Positions;
  /// By their first definition.
  llvm::DenseMap<const Definition *, Variable> Variables;
  llvm::DenseMap<const Expr *, Definitions> Answers;
  llvm::BumpPtrAllocator Storage;
  /// The number of the latest search to reach each block. Unlike a set, it
  /// needs no clearing.
  std::vector<unsigned> LastVisit;
  unsigned Searches = 0;
  Budget Steps = DefinitionBudget;
};

ReachingDefinitions::ReachingDefinitions(const FunctionDecl *Function)
    : Function(Function) {}

ReachingDefinitions::~ReachingDefinitions() = default;

void ReachingDefinitions::add(const VarDecl &Variable, Definition New) {
  ByVariable[&Variable].push_back(&Storage.emplace_front(New));
}

Definitions ReachingDefinitions::allOf(const VarDecl &Variable) const {
  const auto Found = ByVariable.find(&Variable);
  return Found == ByVariable.end() ? Definitions() : Definitions(Found->second);
}

std::optional<Definitions>
ReachingDefinitions::reaching(const VarDecl &Variable, const Expr &Use) {
  const Definitions All = allOf(Variable);
  if (All.size() < 2 || !Function || !Function->getBody())
    return All;
  if (!MayBuildGraph)
    return std::nullopt;
  if (!Flow)
    Flow = std::make_unique<Graph>(*Function);
  return Flow->select(All, Use);
}

} // namespace mprof::frontend
