//===- PoolPlugin.cpp - Annotates the functions that pools files name -----===//
//
//   clang -fplugin=MemProf.so -fplugin-arg-mprof-pools=app.pools ...
//
// As in frontend/FrontendPlugin.cpp, a function first gets an empty annotation,
// which is filled in at the end of the file.
//
//===----------------------------------------------------------------------===//

#include "pools/PoolMatcher.h"

#include "clang/AST/ASTConsumer.h"
#include "clang/AST/ASTMutationListener.h"
#include "clang/AST/Attr.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendPluginRegistry.h"

using namespace clang;

namespace mprof::frontend {
namespace {

bool isPoolAnnotation(const AnnotateAttr *Attribute) {
  return Attribute->getAnnotation().starts_with(pass::PoolAnnotationPrefix);
}

auto poolAnnotationsOf(const Decl &Declaration) {
  return llvm::make_filter_range(Declaration.specific_attrs<AnnotateAttr>(),
                                 isPoolAnnotation);
}

/// Clang may call the base's destructor in place of such a one.
bool mayBecomeAlias(const FunctionDecl &Function) {
  const auto *Destructor = dyn_cast<CXXDestructorDecl>(&Function);
  return Destructor && Destructor->getParent()->getNumBases() > 0 &&
         (Destructor->isDefaulted() || Destructor->hasTrivialBody());
}

class PoolAnnotator : public ASTConsumer, public ASTMutationListener {
public:
  PoolAnnotator(CompilerInstance &Compiler, std::vector<PoolRule> Rules)
      : Context(Compiler.getASTContext()), Options(Compiler.getCodeGenOpts()),
        Matcher(Context, std::move(Rules)) {}

  ASTMutationListener *GetASTMutationListener() override { return this; }

  bool HandleTopLevelDecl(DeclGroupRef Group) override {
    for (Decl *Declaration : Group)
      visit(*Declaration);
    return true;
  }

  /// The only news of implicit members, and of a template's members that are
  /// instantiated elsewhere.
  void DeclarationMarkedUsed(const Decl *Used) override {
    if (const auto *Function = dyn_cast<FunctionDecl>(Used))
      reserve(const_cast<FunctionDecl &>(*Function));
  }

  void HandleTranslationUnit(ASTContext &) override {
    if (Context.getDiagnostics().hasErrorOccurred())
      return;
    for (const auto &[Function, Described] : Matcher.finish())
      for (const FunctionDecl *Declaration : Function->redecls())
        for (AnnotateAttr *Reserved : poolAnnotationsOf(*Declaration))
          Reserved->setAnnotation(Context, encodePoolFunction(Described));
  }

private:
  void visit(Decl &Declaration) {
    if (Declaration.isInvalidDecl() || Declaration.isTemplated())
      return;
    if (auto *Function = dyn_cast<FunctionDecl>(&Declaration))
      return reserve(*Function);
    if (const auto *Class = dyn_cast<CXXRecordDecl>(&Declaration)) {
      if (!Class->isCompleteDefinition() || !Visited.insert(Class).second)
        return;
      Matcher.consider(*Class);
    } else if (!isa<NamespaceDecl, LinkageSpecDecl, ExportDecl>(Declaration)) {
      return;
    }
    for (Decl *Member : cast<DeclContext>(Declaration).decls())
      visit(*Member);
  }

  void reserve(FunctionDecl &Function) {
    if (!Matcher.consider(Function))
      return;
    for (FunctionDecl *Declaration : Function.redecls())
      if (poolAnnotationsOf(*Declaration).empty())
        Declaration->addAttr(AnnotateAttr::CreateImplicit(
            Context, pass::PoolAnnotationPrefix, nullptr, 0));
    if (mayBecomeAlias(Function))
      Options.CXXCtorDtorAliases = false;
    // No one else tells of a class that is instantiated or precompiled.
    if (auto *Method = dyn_cast<CXXMethodDecl>(&Function))
      visit(*Method->getParent());
  }

  ASTContext &Context;
  CodeGenOptions &Options;
  PoolMatcher Matcher;
  llvm::DenseSet<const CXXRecordDecl *> Visited;
};

class PoolAction : public PluginASTAction {
  ActionType getActionType() override { return AddBeforeMainAction; }

  bool ParseArgs(const CompilerInstance &Compiler,
                 const std::vector<std::string> &Arguments) override {
    DiagnosticsEngine &Engine = Compiler.getDiagnostics();
    const auto Fail = [&](const std::string &Text) {
      Engine.Report(Engine.getCustomDiagID(DiagnosticsEngine::Error, "%0"))
          << Text;
    };
    for (StringRef Argument : Arguments) {
      if (Argument.consume_front("pools=")) {
        if (llvm::Error Failure = readPoolsFile(Argument, Rules))
          Fail(toString(std::move(Failure)));
      } else if (!Argument.starts_with("digest=")) { // That is for ccache.
        Fail("unknown option -fplugin-arg-mprof-" + Argument.str());
      }
    }
    // Without lines, there is no need of a consumer.
    return !Rules.empty();
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    if (!Compiler.hasASTContext())
      return std::make_unique<ASTConsumer>();
    return std::make_unique<PoolAnnotator>(Compiler, std::move(Rules));
  }

  std::vector<PoolRule> Rules;
};

// Clang ends a plugin's name at the first dash of -fplugin-arg-NAME-ARGUMENT.
const FrontendPluginRegistry::Add<PoolAction>
    PoolRegistration("mprof", "Find the functions of named pools");

} // namespace
} // namespace mprof::frontend
