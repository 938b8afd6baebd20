//===- InlineNamespaces.cpp - Lists the file's inline namespaces ----------===//
//
// A mangled name does not say which of its namespaces are inline, so the object
// gets a note for each. See memprof/inline_namespaces.h.
//
//===----------------------------------------------------------------------===//

#include "memprof/inline_namespaces.h"

#include "clang/AST/ASTConsumer.h"
#include "clang/AST/ASTMutationListener.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendPluginRegistry.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace mprof::frontend {
namespace {

/// Without the inline ones around it. Empty if any has no name.
std::string spellNamespace(const NamespaceDecl &Innermost) {
  std::string Name;
  for (const auto *At = &Innermost; At;
       At = dyn_cast<NamespaceDecl>(At->getParent()->getRedeclContext())) {
    if (At->isAnonymousNamespace())
      return {};
    if (At == &Innermost)
      Name = At->getName();
    else if (!At->isInline())
      Name = (At->getName() + "::" + Name).str();
  }
  return Name;
}

class NamespaceLister : public ASTConsumer, public ASTMutationListener {
public:
  explicit NamespaceLister(CompilerInstance &Compiler) : Compiler(Compiler) {}

  ASTMutationListener *GetASTMutationListener() override { return this; }

  bool HandleTopLevelDecl(DeclGroupRef Group) override {
    for (const Decl *Declaration : Group)
      findInside(*Declaration);
    return true;
  }

  /// The only news of a precompiled header's or a module's.
  void DeclarationMarkedUsed(const Decl *Used) override {
    if (Used->isFromASTFile())
      for (const DeclContext *In = Used->getDeclContext(); In;
           In = In->getParent())
        note(dyn_cast<NamespaceDecl>(In));
  }

  void HandleTranslationUnit(ASTContext &Context) override {
    const std::string Text = assembly();
    if (Text.empty() || Context.getDiagnostics().hasErrorOccurred())
      return;
    const QualType Letters =
        Context.getStringLiteralArrayType(Context.CharTy, Text.size());
    auto *Literal =
        StringLiteral::Create(Context, Text, StringLiteralKind::Ordinary,
                              /*Pascal=*/false, Letters, SourceLocation());
    Compiler.getASTConsumer().HandleTopLevelDecl(
        DeclGroupRef(FileScopeAsmDecl::Create(
            Context, Context.getTranslationUnitDecl(), Literal, {}, {})));
  }

private:
  void note(const NamespaceDecl *Namespace) {
    if (Namespace && Namespace->isInline())
      Found.insert(Namespace->getFirstDecl());
  }

  void findInside(const Decl &Declaration) {
    if (!isa<NamespaceDecl, LinkageSpecDecl, ExportDecl>(Declaration))
      return;
    note(dyn_cast<NamespaceDecl>(&Declaration));
    for (const Decl *Member : cast<DeclContext>(Declaration).noload_decls())
      findInside(*Member);
  }

  std::string assembly() const {
    std::string Text;
    llvm::raw_string_ostream Out(Text);
    for (const NamespaceDecl *Namespace : Found) {
      const std::string Name = spellNamespace(*Namespace);
      if (Name.empty() || inline_namespaces::isStandard(Name))
        continue;
      Out << ".pushsection .note.memprof,\"a\",%note\n.balign 4\n.long "
          << sizeof inline_namespaces::NoteOwner << ", " << Name.size() << ", "
          << inline_namespaces::NoteType << "\n.asciz \""
          << inline_namespaces::NoteOwner << "\"\n.ascii \"";
      Out.write_escaped(Name) << "\"\n.balign 4\n.popsection\n";
    }
    return Text;
  }

  CompilerInstance &Compiler;
  llvm::SetVector<const NamespaceDecl *> Found;
};

class NamespaceAction : public PluginASTAction {
  ActionType getActionType() override { return AddBeforeMainAction; }

  bool ParseArgs(const CompilerInstance &Compiler,
                 const std::vector<std::string> &) override {
    using namespace clang::frontend;
    return Compiler.getLangOpts().CPlusPlus &&
           llvm::Triple(Compiler.getTargetOpts().Triple).isOSLinux() &&
           llvm::is_contained({EmitAssembly, EmitBC, EmitLLVM, EmitObj},
                              Compiler.getFrontendOpts().ProgramAction);
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    return std::make_unique<NamespaceLister>(Compiler);
  }
};

const FrontendPluginRegistry::Add<NamespaceAction>
    NamespaceRegistration("mprof-namespaces", "List inline namespaces");

} // namespace
} // namespace mprof::frontend
