//===- PoolsFile.cpp - Reading the files that name pools ------------------===//

#include "pools/PoolsFile.h"

#include "memprof/profile_format.h"

#include "clang/Basic/CharInfo.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

#include <dlfcn.h>

#include <map>

using namespace clang;

namespace mprof::frontend {
namespace {

using llvm::Error;
using pass::PoolRole;
using pass::PoolVerb;

// In the order of the enumerations.
constexpr StringRef VerbNames[] = {"alloc", "realloc", "free",
                                   "reset", "destroy", "create"};
constexpr StringRef RoleNames[] = {"_",     "pool",   "size", "count",
                                   "block", "parent", "&pool"};

struct VerbGrammar {
  std::vector<PoolRole> Needs, Allows;
};

VerbGrammar grammarOf(PoolVerb Verb) {
  using enum PoolRole;
  switch (Verb) {
  case PoolVerb::Alloc:
    return {{Size}, {Pool, Count}};
  case PoolVerb::Realloc:
    return {{Block, Size}, {Pool, Count}};
  case PoolVerb::Free:
    // A sized free may say so, though the runtime knows the size.
    return {{Block}, {Pool, Size, Count}};
  case PoolVerb::Reset:
  case PoolVerb::Destroy:
    return {{}, {Pool}};
  case PoolVerb::Create:
    return {{}, {Pool, PoolOutput, Parent}};
  }
  llvm_unreachable("not a PoolVerb");
}

Error problem(const Twine &Cause) {
  return llvm::createStringError(llvm::inconvertibleErrorCode(), Cause);
}

/// Shows what cannot be seen, such as a no-break space.
std::string quote(StringRef Text) {
  constexpr size_t MaxShown = 60;
  std::string Shown;
  llvm::raw_string_ostream Out(Shown);
  llvm::printEscapedString(Text.take_front(MaxShown), Out);
  return "'" + Shown + (Text.size() > MaxShown ? "...'" : "'");
}

std::string withoutSpaces(StringRef Text) {
  std::string Joined = Text.str();
  llvm::erase_if(Joined, llvm::isSpace);
  return Joined;
}

/// Empty if `Text` cannot be a function's own name.
std::string ownNameIn(StringRef Text) {
  static const llvm::Regex Allocation(
      "^operator[[:space:]]+(new|delete)[[:space:]]*(\\[[[:space:]]*])?$");
  std::string Joined = withoutSpaces(Text);
  if (Allocation.match(Text))
    return Joined.insert(StringRef("operator").size(), " ");
  if (Text.consume_front("~"))
    Text = Text.ltrim();
  return Joined == "operator()" || isValidAsciiIdentifier(Text, true) ? Joined
                                                                      : "";
}

Error parseName(StringRef Text, PoolRule &Rule) {
  if (Text.contains('<'))
    return problem(quote(Text) + ": name a template without its arguments");
  StringRef Rest = Text;
  Rule.StartsAtRoot = Rest.consume_front("::");
  SmallVector<StringRef> Parts;
  Rest.split(Parts, "::");
  Rule.Name = ownNameIn(Parts.pop_back_val().trim());
  for (const StringRef Part : Parts)
    Rule.Scopes.push_back(Part.trim().str());
  const auto IsIdentifier = [](StringRef Scope) {
    return isValidAsciiIdentifier(Scope, true);
  };
  if (Rule.Name.empty() || !llvm::all_of(Rule.Scopes, IsIdentifier))
    return problem(quote(Text) + " is not the name of a function");
  return Error::success();
}

Error parseRoles(StringRef Text, PoolRule &Rule) {
  SmallVector<StringRef> Words;
  if (!Text.empty() && Text != "void")
    Text.split(Words, ',');
  const StringRef Verb = spell(Rule.Verb);
  const VerbGrammar Grammar = grammarOf(Rule.Verb);
  for (const StringRef Word : Words) {
    const auto *Found = llvm::find(RoleNames, withoutSpaces(Word));
    if (Found == std::end(RoleNames))
      return problem("unknown parameter " + quote(Word.trim()) +
                     "; expected one of " +
                     llvm::join(ArrayRef(RoleNames), ", "));
    const auto Role = static_cast<PoolRole>(Found - RoleNames);
    if (Role != PoolRole::Ignored) {
      if (Rule.has(Role))
        return problem("'" + *Found + "' is given twice");
      if (!llvm::is_contained(Grammar.Needs, Role) &&
          !llvm::is_contained(Grammar.Allows, Role))
        return problem("'" + Verb + "' takes no '" + *Found +
                       "'; write _ to ignore a parameter");
    }
    Rule.Roles.push_back(Role);
  }
  for (const PoolRole Role : Grammar.Needs)
    if (!Rule.has(Role))
      return problem("'" + Verb + "' needs a '" + spell(Role) + "' parameter");
  if (Rule.has(PoolRole::Pool) && Rule.has(PoolRole::PoolOutput))
    return problem("'pool' is given twice");
  return Error::success();
}

Error parseRule(StringRef Line, PoolRule &Rule) {
  const StringRef Verb = Line.take_until(llvm::isSpace);
  const auto *Found = llvm::find(VerbNames, Verb);
  if (Found == std::end(VerbNames))
    return problem("unknown verb " + quote(Verb) +
                   "; expected a [section] or " + "one of " +
                   llvm::join(ArrayRef(VerbNames), ", "));
  Rule.Verb = static_cast<PoolVerb>(Found - VerbNames);
  if (Rule.Section.empty())
    return problem("there is no section yet; put a line such as [my_pool] "
                   "first, to name the allocator");
  auto [Name, Roles] = Line.drop_front(Verb.size()).rsplit('(');
  if (!Roles.consume_back(")"))
    return problem("expected '" + Verb + " FUNCTION(PARAMETER, ...)', with " +
                   "nothing after it");
  if (Error Failure = parseName(Name.trim(), Rule))
    return Failure;
  return parseRoles(Roles.trim(), Rule);
}

Error parseSection(StringRef Line, std::string &Section) {
  StringRef Name = Line.drop_front();
  if (!Name.consume_back("]") || Name.trim().empty() ||
      Name.find_first_of("[]") != StringRef::npos)
    return problem("expected a section such as [my_pool], not " + quote(Line));
  Section = Name.trim().str();
  if (Section == format::MappingsName)
    return problem("the name " + quote(Section) +
                   " is taken by the program's mappings");
  return Error::success();
}

Error addRule(PoolRule Rule, std::vector<PoolRule> &Rules) {
  for (const PoolRule &Other : Rules) {
    if (Other.Name != Rule.Name || Other.Scopes != Rule.Scopes ||
        Other.Roles.size() != Rule.Roles.size())
      continue;
    if (Other.meansSameAs(Rule))
      return Error::success();
    return problem("'" + Rule.qualifiedName() + "' has another role at " +
                   Other.Origin);
  }
  Rules.push_back(std::move(Rule));
  return Error::success();
}

Error parseLine(StringRef Line, const std::string &Origin, std::string &Section,
                std::vector<PoolRule> &Rules) {
  Line.consume_front("\xEF\xBB\xBF"); // On any line, for joined files.
  Line = Line.split('#').first.split("//").first.ltrim().rtrim("; \t\v\f");
  if (Line.empty())
    return Error::success();
  if (Line.starts_with("["))
    return parseSection(Line, Section);
  PoolRule Rule = {Origin, Section};
  if (Error Failure = parseRule(Line, Rule))
    return Failure;
  return addRule(std::move(Rule), Rules);
}

Error parseFile(StringRef Text, StringRef Path, std::vector<PoolRule> &Rules) {
  std::string Section;
  for (unsigned Number = 1; !Text.empty(); ++Number) {
    const StringRef Line = Text.substr(0, Text.find_first_of("\r\n"));
    Text = Text.substr(Line.size());
    if (!Text.consume_front("\r\n"))
      Text = Text.substr(1);
    const std::string Origin = (Path + ":" + Twine(Number)).str();
    if (Error Failure = parseLine(Line, Origin, Section, Rules))
      return problem(Origin + ": " + toString(std::move(Failure)));
  }
  return Error::success();
}

/// The paths of the files in memprof/pools beside this library, by name.
std::map<std::string, std::string> shippedFiles() {
  namespace path = llvm::sys::path;
  std::map<std::string, std::string> Files;
  Dl_info Self;
  if (!dladdr(VerbNames, &Self))
    return Files;
  std::error_code Failure;
  for (llvm::sys::fs::directory_iterator
           Entry(path::parent_path(Self.dli_fname) + "/memprof/pools", Failure),
       End;
       !Failure && Entry != End; Entry.increment(Failure))
    if (path::extension(Entry->path()) == ".pools")
      Files[path::stem(Entry->path()).str()] = Entry->path();
  return Files;
}

} // namespace

std::string PoolRule::qualifiedName() const {
  return Scopes.empty() ? Name : llvm::join(Scopes, "::") + "::" + Name;
}

StringRef spell(PoolVerb Verb) { return VerbNames[static_cast<size_t>(Verb)]; }
StringRef spell(PoolRole Role) { return RoleNames[static_cast<size_t>(Role)]; }

Error readPoolsFile(StringRef Name, std::vector<PoolRule> &Rules) {
  const auto Shipped = shippedFiles();
  const auto Found = Shipped.find(Name.str());
  const StringRef Path = Found == Shipped.end() ? Name : Found->second;
  const auto File = llvm::MemoryBuffer::getFile(Path);
  if (!File)
    return problem("cannot read the pools file '" + Path +
                   "': " + File.getError().message() + "; MemProf ships " +
                   llvm::join(llvm::make_first_range(Shipped), ", "));
  const StringRef Text = (*File)->getBuffer();
  const ArrayRef<char> Bytes(Text.begin(), Text.end());
  std::string Converted;
  const bool IsWide = llvm::hasUTF16ByteOrderMark(Bytes) &&
                      llvm::convertUTF16ToUTF8String(Bytes, Converted);
  return parseFile(IsWide ? StringRef(Converted) : Text, Path, Rules);
}

} // namespace mprof::frontend
