//===- ShapeNotes.cpp - Hands a file's shapes to the pass -----------------===//

#include "shapes/ShapeNotes.h"

#include "ast/TypeCatalog.h"
#include "encoding/ShapeEncoding.h"
#include "shapes/ShapeFinder.h"

#include "clang/AST/Attr.h"
#include "clang/AST/Expr.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringExtras.h"

#include <set>

using namespace clang;

namespace mprof::frontend {
namespace {

/// Writes the records of the shapes that it is asked for, and of all that they
/// embed or point to.
class ShapeWriter {
public:
  ShapeWriter(const ASTContext &Context, TypeNames &Names)
      : Finder(Context, Names) {}

  shapes::Id idOf(QualType Type, ShapeFinder::Position Where) {
    const ShapeDraft *Draft = Finder.shapeOf(Type, Where);
    if (!Draft)
      return Type->isIncompleteType() ? shapes::UnknownShape
                                      : shapes::NoPointers;
    include(Draft);
    return Draft->Self;
  }

  template <class Record> void write(const Record &Plain) {
    Records.insert(shapes::encode(Plain));
  }

  std::string finish() {
    while (!Pending.empty()) {
      const ShapeDraft *Draft = Pending.pop_back_val();
      for (const DraftPart &Part : Draft->Parts)
        include(Part.Of.Finished);
      write(Draft->record([this](QualType Pointee) {
        return idOf(Pointee, ShapeFinder::AsBlock);
      }));
    }
    return llvm::join(Records, StringRef("\0", 1));
  }

private:
  void include(const ShapeDraft *Draft) {
    if (Draft && Included.insert(Draft).second)
      Pending.push_back(Draft);
  }

  ShapeFinder Finder;
  llvm::DenseSet<const ShapeDraft *> Included;
  SmallVector<const ShapeDraft *> Pending;
  std::set<std::string> Records;
};

bool mayHavePointers(const ASTContext &Context, QualType Type) {
  const QualType Element =
      Context.getBaseElementType(Type).getAtomicUnqualifiedType();
  return Element->isPointerType() || Element->isReferenceType() ||
         Element->isRecordType();
}

/// Empty if it has none.
StringRef tokenOf(const VarDecl &Variable) {
  for (const AnnotateAttr *Present : Variable.specific_attrs<AnnotateAttr>())
    if (Present->getAnnotation().starts_with(pass::VariableTokenPrefix))
      return Present->getAnnotation();
  return "";
}

} // namespace

void ShapeNotes::noteVariable(VarDecl &Variable) {
  if (!Variable.hasGlobalStorage() || Variable.isConstexpr() ||
      Variable.isThisDeclarationADefinition() == VarDecl::DeclarationOnly ||
      !mayHavePointers(Context, Variable.getType()))
    return;
  // A C++ module gives tokens, but its importers do not get its carrier.
  if (tokenOf(Variable).empty())
    Variable.addAttr(
        AnnotateAttr::CreateImplicit(Context, newToken(), nullptr, 0));
  Variables.insert({tokenOf(Variable), &Variable});
}

std::string ShapeNotes::newToken() const {
  // The file's name tells these tokens from a precompiled header's.
  const SourceManager &Sources = Context.getSourceManager();
  const StringRef File = Sources.getBufferName(
      Sources.getLocForStartOfFile(Sources.getMainFileID()));
  return (pass::VariableTokenPrefix + Twine(shapes::hashOf(File)) + "." +
          Twine(Variables.size()))
      .str();
}

void ShapeNotes::noteStaticsIn(const DeclContext &Scope) {
  for (Decl *Member : Scope.decls()) {
    if (Member->isInvalidDecl() || Member->isTemplated())
      continue;
    if (auto *Variable = dyn_cast<VarDecl>(Member))
      noteVariable(*Variable);
    else if (const auto *Inner = dyn_cast<DeclContext>(Member))
      noteStaticsIn(*Inner);
  }
}

std::string ShapeNotes::records() const {
  TypeNames Names(Context);
  ShapeWriter Writer(Context, Names);
  for (const QualType Type : BlockTypes) {
    // One with no pointer has a record too, lest it get a namesake's shape.
    if (!mayHavePointers(Context, Type))
      continue;
    const uint64_t Size = recordedSizeOf(Context, Type);
    Writer.write(
        shapes::BlockRecord{shapes::keyOfType(Names.nameOf(Type), Size),
                            Writer.idOf(Type, ShapeFinder::AsBlock)});
  }
  for (const auto &[Token, Variable] : Variables)
    if (const shapes::Id Of =
            Writer.idOf(Variable->getType(), ShapeFinder::AsMember);
        Of > shapes::NoPointers)
      Writer.write(shapes::VariableRecord{.Of = Of, .Symbol = Token});
  return Writer.finish();
}

VarDecl *ShapeNotes::declareCarrier() {
  // Laying out a type that the program never does must not raise -Wpadded.
  DiagnosticsEngine &Diagnostics = Context.getDiagnostics();
  const bool WasSuppressed = Diagnostics.getSuppressAllDiagnostics();
  Diagnostics.setSuppressAllDiagnostics(true);
  const std::string Records = records();
  Diagnostics.setSuppressAllDiagnostics(WasSuppressed);
  if (Records.empty())
    return nullptr;

  const SourceManager &Sources = Context.getSourceManager();
  const SourceLocation At =
      Sources.getLocForStartOfFile(Sources.getMainFileID());
  TranslationUnitDecl *File = Context.getTranslationUnitDecl();
  const QualType Int = Context.IntTy;
  auto *Carrier = VarDecl::Create(
      Context, File, At, At,
      &Context.Idents.get("__mprof_shapes_" +
                          std::to_string(shapes::hashOf(Records))),
      Int, Context.getTrivialTypeSourceInfo(Int, At), SC_None);
  Carrier->setImplicit();
  Carrier->setInit(IntegerLiteral::Create(
      Context, llvm::APInt(Context.getIntWidth(Int), 0), Int, At));
  Carrier->addAttr(WeakAttr::CreateImplicit(Context));
  Carrier->addAttr(NoDebugAttr::CreateImplicit(Context));
  Carrier->addAttr(AnnotateAttr::CreateImplicit(
      Context, pass::ShapeRecordsPrefix.str() + Records, nullptr, 0));
  File->addHiddenDecl(Carrier);
  return Carrier;
}

} // namespace mprof::frontend
