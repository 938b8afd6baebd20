//===- Reader.cpp - Reads a profile file ----------------------------------===//

#include "file/Reader.h"

#include "file/InputFile.h"
#include "file/RecordParser.h"
#include "text/Failure.h"
#include "text/Units.h"

#include <algorithm>
#include <sys/stat.h>

namespace mprof {
namespace {

/// Hands out a source's bytes in pieces. Its buffer grows only as bytes
/// arrive, whatever length a record claims.
class Cursor {
public:
  using Source = std::function<size_t(char *Into, size_t Count)>;

  explicit Cursor(Source Read) : Read(std::move(Read)) {}

  /// The next `Count` bytes, or fewer at the end. Valid until the next call.
  std::string_view peek(size_t Count) {
    if (End - Begin < Count)
      refill(Count);
    return {Buffer.data() + Begin, std::min(Count, End - Begin)};
  }

  /// Moves past bytes that `peek` gave.
  void advance(size_t Count) {
    Begin += Count;
    Offset += Count;
  }

  uint64_t offset() const { return Offset; }

private:
  static constexpr size_t ChunkBytes = 64 << 10;

  void refill(size_t Count) {
    Buffer.erase(0, Begin);
    End -= Begin;
    Begin = 0;
    for (size_t Got = 1; Got != 0 && End < Count; End += Got) {
      Buffer.resize(End + ChunkBytes);
      Got = Read(Buffer.data() + End, ChunkBytes);
    }
  }

  Source Read;
  std::string Buffer;
  size_t Begin = 0, End = 0;
  uint64_t Offset = 0;
};

format::Header takeHeader(Cursor &In, const std::string &Name) {
  const std::string_view Magic(format::Magic, sizeof format::Magic);
  const std::string_view Bytes = In.peek(sizeof(format::Header));
  if (Bytes.empty())
    throw Failure(Name, "the file is empty");
  if (Bytes.starts_with("\x1f\x8b"))
    throw Failure(Name, "not a MemProf profile, but a gzip file");
  if (!Magic.starts_with(Bytes.substr(0, Magic.size())))
    throw Failure(Name, "not a MemProf profile");

  format::Header Header = {};
  Bytes.copy(reinterpret_cast<char *>(&Header), sizeof Header);
  if (Header.Version != 0 &&
      __builtin_bswap32(Header.Version) <= format::Version)
    throw Failure(Name, "written on a machine of the other byte order");
  if (Header.Version > format::Version)
    throw Failure(Name, "the profile has format version " +
                            std::to_string(Header.Version) +
                            ", but this memprof reads only up to version " +
                            std::to_string(format::Version) +
                            "; use a newer memprof");
  if (Bytes.size() < sizeof Header)
    throw Failure(Name, "the profile is cut off inside its header");
  if (Header.Version == 0 || Header.HeaderBytes < sizeof Header ||
      Header.HeaderBytes % format::RecordAlignment != 0 ||
      Header.UsedBytes < Header.HeaderBytes)
    throw Failure(Name, "the profile's header is damaged");
  In.advance(In.peek(Header.HeaderBytes).size());
  return Header;
}

/// Returns what stopped it short of the end, or nothing.
std::string_view parseRecords(Cursor &In, uint64_t End, RecordParser &Parser) {
  while (In.offset() < End) {
    format::Record Head = {};
    if (In.peek(sizeof Head)
            .copy(reinterpret_cast<char *>(&Head), sizeof Head) < sizeof Head)
      return "cut off";
    if (Head.Bytes < sizeof Head || Head.Bytes % format::RecordAlignment != 0 ||
        Head.Bytes > End - In.offset())
      return "damaged";
    const std::string_view Bytes = In.peek(Head.Bytes);
    if (Bytes.size() < Head.Bytes)
      return "cut off";
    Parser.parse(Head.Kind, In.offset() / format::RecordAlignment, Bytes);
    In.advance(Bytes.size());
  }
  return {};
}

/// The first runtimes said so only in words.
bool tellsOfLoss(const std::string &Warning) {
  return Warning.starts_with("the profile is full") ||
         Warning.starts_with("cannot grow the profile") ||
         Warning.starts_with("the profiler ran out of memory");
}

Profile parse(Cursor &In, const format::Header &Header, uint64_t FileBytes,
              BucketVisitor OnBucket = {}) {
  RecordParser Parser(Header, std::min(Header.UsedBytes, FileBytes));
  Parser.OnBucket = std::move(OnBucket);
  const std::string_view Problem = parseRecords(In, Header.UsedBytes, Parser);
  Profile P = Parser.finish();
  // A blind profile has a better reason, and a merged one may say it already.
  const std::string Off = "recording was off (MEMPROF_SAMPLE=0)";
  if (P.wasOff() && !P.Run.Blind && std::ranges::count(P.Warnings, Off) == 0)
    P.Warnings.push_back(Off);
  if (Header.Flags & format::LacksChild)
    P.Warnings.push_back(
        "a forked child could not write its profile, so its blocks are "
        "missing; put MEMPROF_OUTPUT where the children may create files");
  P.Run.Incomplete |=
      !Problem.empty() || std::ranges::any_of(P.Warnings, tellsOfLoss);
  if (!Problem.empty())
    P.Warnings.push_back("the profile is " + std::string(Problem) +
                         " at byte " + formatCount(In.offset()) + " of " +
                         formatCount(Header.UsedBytes) +
                         "; the figures lack what came after");
  return P;
}

Profile readRest(InputFile &File, const ReadProgress &Progress) {
  uint64_t Done = 0, Total = 0;
  Cursor In([&](char *Into, size_t Count) {
    if (Progress && Done < Total)
      Progress(Done, Total);
    const size_t Got = File.read(Into, Count);
    Done += Got;
    return Got;
  });
  const format::Header Header = takeHeader(In, File.path());
  Total = Header.UsedBytes;
  return parse(In, Header, File.size());
}

} // namespace

Profile readProfile(const std::string &Path, const ReadProgress &Progress) {
  InputFile File(Path);
  return readRest(File, Progress);
}

Profile readProfile(InputFile &File) {
  File.rewind();
  return readRest(File, {});
}

format::Header readHeader(InputFile &File) {
  File.rewind();
  Cursor In([&](char *Into, size_t Count) {
    return File.read(Into, std::min(Count, sizeof(format::Header)));
  });
  return takeHeader(In, File.path());
}

Profile parseProfile(std::string_view Bytes, BucketVisitor OnBucket) {
  const size_t Total = Bytes.size();
  Cursor In([&](char *Into, size_t Count) {
    const size_t Got = Bytes.copy(Into, Count);
    Bytes.remove_prefix(Got);
    return Got;
  });
  const format::Header Header = takeHeader(In, "profile");
  return parse(In, Header, Total, std::move(OnBucket));
}

std::optional<format::Header> peekHeader(const std::string &Path) {
  struct stat Status = {};
  if (stat(Path.c_str(), &Status) != 0 || !S_ISREG(Status.st_mode))
    return std::nullopt;
  try {
    InputFile File(Path);
    return readHeader(File);
  } catch (const Failure &) {
    return std::nullopt;
  }
}

} // namespace mprof
