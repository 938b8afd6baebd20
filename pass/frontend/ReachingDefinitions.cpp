//===- ReachingDefinitions.cpp - Where a local got its value --------------===//

#include "frontend/ReachingDefinitions.h"

#include "clang/Analysis/CFG.h"
#include "llvm/ADT/BitVector.h"

using namespace clang;

namespace mprof::frontend {

struct ReachingDefinitions::Graph {
  struct Position {
    const CFGBlock *Block = nullptr;
    size_t Index = 0;
  };

  explicit Graph(const FunctionDecl &Function) {
    CFG::BuildOptions Options;
    Options.setAllAlwaysAdd();
    Options.AddInitializers = true;
    Blocks = CFG::buildCFG(&Function, Function.getBody(),
                           &Function.getASTContext(), Options);
    if (!Blocks)
      return;
    for (const CFGBlock *Block : *Blocks)
      for (const auto [Index, Element] : llvm::enumerate(*Block))
        if (const std::optional<CFGStmt> Step = Element.getAs<CFGStmt>())
          place(*Step->getStmt(), {Block, Index});
  }

  /// An initialiser takes effect at its declaration.
  void place(const Stmt &Step, Position Here) {
    Positions[&Step] = Here;
    if (const auto *Declaration = dyn_cast<DeclStmt>(&Step))
      for (const Decl *Declared : Declaration->decls())
        if (const auto *Variable = dyn_cast<VarDecl>(Declared);
            Variable && Variable->getInit())
          Positions[Variable->getInit()] = Here;
  }

  using Placed = std::pair<Position, const Definition *>;

  /// Adds the definitions before `End` in its block, from the last backwards.
  /// Returns whether one of them hides all earlier ones.
  static bool scan(ArrayRef<Placed> LastFirst, Position End,
                   Definitions &Found) {
    for (const auto &[At, Defined] : LastFirst) {
      if (At.Block != End.Block || At.Index >= End.Index)
        continue;
      if (!llvm::is_contained(Found, Defined))
        Found.push_back(Defined);
      if (Defined->Is != Definition::Shared)
        return true;
    }
    return false;
  }

  /// Walks back from `Use`. Returns whether some path has no definition.
  bool search(ArrayRef<Placed> LastFirst, Position Use,
              Definitions &Found) const {
    bool ReachesEntry = false;
    llvm::BitVector Seen(Blocks->getNumBlockIDs());
    SmallVector<Position> Pending = {Use};
    while (!Pending.empty()) {
      const Position End = Pending.pop_back_val();
      if (scan(LastFirst, End, Found))
        continue;
      ReachesEntry |= End.Block == &Blocks->getEntry();
      for (const CFGBlock *Before : End.Block->preds())
        if (Before && !Seen.test(Before->getBlockID())) {
          Seen.set(Before->getBlockID());
          Pending.push_back({Before, Before->size()});
        }
    }
    return ReachesEntry;
  }

  std::unique_ptr<CFG> Blocks;
  llvm::DenseMap<const Stmt *, Position> Positions;
  llvm::DenseMap<const Expr *, Definitions> Answers;
};

ReachingDefinitions::ReachingDefinitions(const FunctionDecl *Function)
    : Function(Function) {}

ReachingDefinitions::~ReachingDefinitions() = default;

Definitions ReachingDefinitions::allOf(const VarDecl &Variable) const {
  const auto Found = ByVariable.find(&Variable);
  if (Found == ByVariable.end())
    return {};
  return Definitions(llvm::make_pointer_range(Found->second));
}

Definitions ReachingDefinitions::reaching(const VarDecl &Variable,
                                          const Expr &Use) {
  Definitions All = allOf(Variable);
  if (All.size() < 2 || !Function || !Function->getBody())
    return All;
  if (!Flow)
    Flow = std::make_unique<Graph>(*Function);
  const Graph::Position Start = Flow->Positions.lookup(Use.IgnoreParens());
  if (!Start.Block)
    return All;
  Definitions &Found = Flow->Answers[&Use];
  if (!Found.empty())
    return Found;

  SmallVector<Graph::Placed> LastFirst;
  for (const Definition *Defined : All) {
    if (Defined->Is == Definition::Unknown)
      Found.push_back(Defined);
    else if (Defined->At)
      LastFirst.emplace_back(Flow->Positions.lookup(Defined->At), Defined);
  }
  llvm::sort(LastFirst, [](const auto &A, const auto &B) {
    return A.first.Index > B.first.Index;
  });
  if (Flow->search(LastFirst, Start, Found) &&
      All.front()->Is == Definition::Parameter)
    Found.insert(Found.begin(), All.front());
  // The graph has no edges into a `catch`.
  if (Found.empty())
    Found = All;
  return Found;
}

} // namespace mprof::frontend
