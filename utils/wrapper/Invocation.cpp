//===- Invocation.cpp - What a command line asks of Clang -----------------===//
//
// The value of an option that is not listed here is taken for an input. That
// matters only on a line which has no other input to link.
//
//===----------------------------------------------------------------------===//

#include "Invocation.h"

#include <algorithm>
#include <span>
#include <string_view>

namespace mprof::wrapper {
namespace {

using Names = std::span<const std::string_view>;

// clang-format off
constexpr std::string_view StopsBeforeLinking[] = {
    "-c", "-S", "-E", "-M", "-MM", "-r", "-fsyntax-only", "-emit-ast",
    "-extract-api", "-module-file-info", "-verify-pch", "--analyze",
    "--assemble", "--compile", "--dependencies", "--emit-static-lib",
    "--precompile", "--preprocess", "--user-dependencies"};

constexpr std::string_view TakesValue[] = {
    "-A", "-B", "-D", "-F", "-I", "-L", "-MF", "-MJ", "-MQ", "-MT", "-T", "-U",
    "-Xanalyzer", "-Xassembler", "-Xclang", "-Xlinker", "-Xpreprocessor",
    "-cxx-isystem", "-dependency-file", "-dumpdir", "-e", "-idirafter",
    "-imacros", "-include", "-include-pch", "-iprefix", "-iquote", "-isysroot",
    "-isystem", "-isystem-after", "-ivfsoverlay", "-iwithprefix",
    "-iwithprefixbefore", "-iwithsysroot", "-l", "-mllvm", "-o",
    "-resource-dir", "-rpath", "-serialize-diagnostics", "-target", "-u",
    "-working-directory", "-x", "-z", "--config", "--include", "--language",
    "--output", "--param", "--serialize-diagnostics", "--sysroot"};

constexpr std::string_view WithoutLineMarkers[] = {
    "-M", "-MM", "-P", "-dM", "-###", "--dependencies", "--no-line-commands",
    "--user-dependencies"};

constexpr std::string_view HeaderSuffixes[] = {
    ".h", ".H", ".hh", ".hpp", ".hxx"};

constexpr std::string_view PartialLinkFlags[] = {
    "-r", "-Ur", "--relocatable"};
// clang-format on

bool isOneOf(std::string_view Word, Names List) {
  return std::ranges::find(List, Word) != List.end();
}

bool isHostTriple(std::string_view Triple) {
  std::string_view Processor = Triple.substr(0, Triple.find('-'));
  if (Processor == "amd64")
    Processor = "x86_64";
  else if (Processor == "arm64")
    Processor = "aarch64";
  // The runtime is for glibc and 64-bit pointers: not -musl, -android or
  // -gnux32.
  return Processor == MPROF_PROCESSOR &&
         (Triple.ends_with("-linux") || Triple.ends_with("-linux-gnu"));
}

class Classifier {
public:
  Invocation run(const Words &Line) {
    for (size_t I = 0; I < Line.size(); ++I) {
      std::string_view Word = Line[I];
      if (Word == "-" || (!Word.empty() && !Word.starts_with('-')))
        addInput(Word);
      else if (!isOneOf(Word, TakesValue))
        addFlag(Word);
      else if (I + 1 < Line.size())
        addOption(Word, Line[++I]);
      else
        return {}; // Nothing of ours may become the missing value.
    }
    Result.Links = HasLinkerInput && !Stops;
    Result.LacksLibc = OmitsLibc && !NamesLibc;
    Result.ForeignTarget = ForeignTriple.empty() ? ForeignWidth : ForeignTriple;
    if (Preprocesses && !OmitsMarkers)
      Result.MarkedOutput = Output;
    return Result;
  }

private:
  void addInput(std::string_view Path) {
    Result.HasInputs = true;
    auto IsSuffix = [&](std::string_view End) { return Path.ends_with(End); };
    bool IsHeader = Language == "none"
                        ? std::ranges::any_of(HeaderSuffixes, IsSuffix)
                        : Language.find("-header") != std::string_view::npos;
    HasLinkerInput |= !IsHeader;
  }

  void addLinkerWord(std::string_view Word) {
    Result.HasInputs = HasLinkerInput = true;
    Stops |= isOneOf(Word, PartialLinkFlags);
    NamesLibc |= Word == "-lc";
  }

  void addOption(std::string_view Name, std::string_view Value) {
    if (Name == "-x" || Name == "--language")
      Language = Value;
    else if (Name == "-o" || Name == "--output")
      Output = Value;
    else if (Name == "-l")
      addLinkerWord("-l" + std::string(Value));
    else if (Name == "-Xlinker")
      addLinkerWord(Value);
    else if (Name == "-target")
      ForeignTriple = isHostTriple(Value) ? "" : Value;
  }

  void addFlag(std::string_view Flag) {
    Preprocesses |= Flag == "-E";
    OmitsMarkers |= isOneOf(Flag, WithoutLineMarkers);
    if (isOneOf(Flag, StopsBeforeLinking))
      Stops = true;
    else if (Flag == "-static" || Flag == "--static" || Flag == "-static-pie")
      Result.Static = true;
    else if (Flag == "-ffreestanding" || Flag == "-fhosted")
      Result.Freestanding = Flag == "-ffreestanding";
    else if (Flag == "-nostdlib" || Flag == "-nolibc")
      OmitsLibc = true;
    else if (Flag == "-m16" || Flag == "-m32" || Flag == "-mx32")
      ForeignWidth = Flag;
    else if (Flag == "-m64")
      ForeignWidth = {};
    else if (Flag.starts_with("-Wl,"))
      addLinkerWords(Flag.substr(4));
    else if (Flag.starts_with("-x") || Flag.starts_with("-l") ||
             Flag.starts_with("-o"))
      addOption(Flag.substr(0, 2), Flag.substr(2));
    else if (Flag.starts_with("--target="))
      addOption("-target", Flag.substr(Flag.find('=') + 1));
    else if (Flag.starts_with("--output="))
      addOption("-o", Flag.substr(Flag.find('=') + 1));
    else if (Flag.starts_with("--language="))
      addOption("-x", Flag.substr(Flag.find('=') + 1));
  }

  void addLinkerWords(std::string_view List) {
    for (size_t Start = 0; Start < List.size();) {
      size_t End = std::min(List.find(',', Start), List.size());
      addLinkerWord(List.substr(Start, End - Start));
      Start = End + 1;
    }
  }

  Invocation Result;
  std::string_view Language = "none";
  std::string_view ForeignTriple;
  std::string_view ForeignWidth;
  std::string_view Output = "-";
  bool Preprocesses = false;
  bool OmitsMarkers = false;
  bool HasLinkerInput = false;
  bool Stops = false;
  bool OmitsLibc = false;
  bool NamesLibc = false;
};

} // namespace

Invocation classify(const Words &Expanded) {
  if (!Expanded.empty() && Expanded.front().starts_with("-cc1"))
    return {};
  return Classifier().run(Expanded);
}

} // namespace mprof::wrapper
