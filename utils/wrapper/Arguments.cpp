//===- Arguments.cpp - A compiler's command line --------------------------===//
//
// A response file that cannot be read is left for Clang to complain about.
//
//===----------------------------------------------------------------------===//

#include "Arguments.h"

#include <algorithm>
#include <cstdio>
#include <stdexcept>
#include <string_view>
#include <sys/stat.h>

namespace mprof::wrapper {

std::optional<std::string> readFile(const char *Path) {
  std::FILE *File = std::fopen(Path, "re");
  if (!File)
    return std::nullopt;
  std::string Text;
  char Chunk[4096];
  while (size_t Size = std::fread(Chunk, 1, sizeof Chunk, File))
    Text.append(Chunk, Size);
  bool Failed = std::ferror(File);
  std::fclose(File);
  return Failed ? std::nullopt : std::optional(std::move(Text));
}

namespace {

/// Splits as GNU tools do: at white space, but for quotes and backslashes.
Words splitWords(std::string_view Text) {
  Words Result;
  std::string Word;
  auto EndWord = [&] {
    if (!Word.empty())
      Result.push_back(Word);
    Word.clear();
  };
  char Quote = 0;
  for (size_t I = 0; I < Text.size(); ++I) {
    char C = Text[I];
    if (C == '\\' && I + 1 < Text.size())
      Word += Text[++I];
    else if (Quote && C == Quote)
      Quote = 0;
    else if (!Quote && (C == '"' || C == '\''))
      Quote = C;
    else if (!Quote && (C == ' ' || C == '\t' || C == '\r' || C == '\n'))
      EndWord();
    else
      Word += C;
  }
  EndWord();
  return Result;
}

class Reader {
public:
  Arguments read(const Words &Given) {
    for (const std::string &Word : Given)
      add(Word, Result.Forwarded);
    return std::move(Result);
  }

private:
  void add(const std::string &Word, Words &Forwarded) {
    if (Word == "-fmemprof" || Word == "-fno-memprof") {
      Result.WantsInstrumentation = Word == "-fmemprof";
    } else if (Word == "-fmemprof-pools" || Word == "-fmemprof-pools=") {
      throw std::runtime_error("write -fmemprof-pools=FILE, with no space");
    } else if (Word.starts_with("-fmemprof-pools=")) {
      Result.Pools.push_back(Word.substr(Word.find('=') + 1));
    } else if (!Word.starts_with('@') || !addResponseFile(Word, Forwarded)) {
      Forwarded.push_back(Word);
      Result.Expanded.push_back(Word);
    }
  }

  bool addResponseFile(const std::string &Word, Words &Forwarded) {
    const char *Path = Word.c_str() + 1;
    struct stat Status;
    if (std::ranges::count(Open, Word) || stat(Path, &Status) != 0)
      return false;
    std::optional<std::string> Text = readFile(Path);
    if (!Text)
      return false;

    Words Contents = splitWords(*Text);
    Words Kept;
    Open.push_back(Word);
    for (const std::string &Inner : Contents)
      add(Inner, Kept);
    Open.pop_back();

    // A pipe cannot be read twice, and Clang must not see our flags.
    if (S_ISREG(Status.st_mode) && Kept == Contents)
      Forwarded.push_back(Word);
    else
      Forwarded.insert(Forwarded.end(), Kept.begin(), Kept.end());
    return true;
  }

  Arguments Result;
  /// The response files being read, so that one which names itself ends.
  Words Open;
};

} // namespace

Arguments readArguments(const Words &Given) { return Reader().read(Given); }

} // namespace mprof::wrapper
