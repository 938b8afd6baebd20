//===- ProcessTable.cpp - What /proc says of processes --------------------===//

#include "process/ProcessTable.h"

#include "file/Glob.h"
#include "file/InputFile.h"
#include "text/Failure.h"

#include "llvm/ADT/StringExtras.h"

#include <filesystem>
#include <sys/stat.h>
#include <unistd.h>

namespace mprof {
namespace {

/// A main thread that has ended has no memory, while the others run on.
std::optional<std::string> readOfAnyThread(uint32_t Pid, const char *Name) {
  const auto HasMemory = [](const std::optional<std::string> &Text) {
    return Text && !Text->empty() && !Text->starts_with("0 ");
  };
  auto Text = readIfAllowed(procFolder(Pid) + '/' + Name);
  if (HasMemory(Text))
    return Text;
  for (const std::string &Path :
       expandGlob(procFolder(Pid) + "/task/*/" + Name))
    if (auto Other = readIfAllowed(Path); HasMemory(Other))
      return Other;
  return Text;
}

/// Zero unless word number `Index` is a number.
uint64_t numberAt(llvm::StringRef Words, size_t Index) {
  for (; Index != 0; --Index)
    Words = Words.split(' ').second;
  uint64_t Number = 0;
  return Words.consumeInteger(10, Number) ? 0 : Number;
}

} // namespace

std::optional<std::string> readIfAllowed(const std::string &Path) {
  try {
    return InputFile(Path).readAll();
  } catch (const Failure &) {
    return std::nullopt;
  }
}

std::string_view valueIn(std::string_view Text, std::string_view Name) {
  for (llvm::StringRef Line : llvm::split(Text, '\n'))
    if (Line.consume_front(Name))
      return Line.trim();
  return {};
}

std::string statusOf(uint32_t Id, std::string_view Name) {
  return std::string(
      valueIn(readIfAllowed(procFolder(Id) + "/status").value_or(""),
              std::string(Name) + ':'));
}

std::vector<uint32_t> listThreads(uint32_t Pid) {
  std::vector<uint32_t> Ids;
  std::error_code Gone;
  for (std::filesystem::directory_iterator At(procFolder(Pid) + "/task", Gone);
       !Gone && At != std::filesystem::directory_iterator(); At.increment(Gone))
    Ids.push_back(numberAt(At->path().filename().native(), 0));
  return Ids;
}

std::string procFolder(uint32_t Pid) { return "/proc/" + std::to_string(Pid); }

std::optional<ProcessEntry> findProcess(uint32_t Pid) {
  const auto Stat = readIfAllowed(procFolder(Pid) + "/stat");
  if (!Stat || Stat->empty())
    return std::nullopt;
  // The name before these may hold anything.
  const llvm::StringRef Fields = llvm::StringRef(*Stat).rsplit(") ").second;
  return ProcessEntry{Pid, static_cast<uint32_t>(numberAt(Fields, 1)),
                      numberAt(Fields, 19)};
}

std::vector<ProcessEntry> listProcesses() {
  std::vector<ProcessEntry> All;
  for (const std::string &Folder : expandGlob("/proc/[0-9]*"))
    if (const auto Entry = findProcess(
            numberAt(llvm::StringRef(Folder).rsplit('/').second, 0)))
      All.push_back(*Entry);
  return All;
}

AddressSpace addressSpaceOf(uint32_t Pid) {
  const auto Maps = readOfAnyThread(Pid, "maps");
  if (!Maps)
    return {residentBytesOf(Pid) ? AddressSpace::Forbidden
                                 : AddressSpace::Gone};
  AddressSpace Space = {Maps->empty() ? AddressSpace::Gone
                                      : AddressSpace::Seen};
  for (const llvm::StringRef Line : llvm::split(*Maps, '\n'))
    if (Line.split(' ').second.starts_with("rw-s ") && Line.contains('/'))
      Space.Files.push_back({numberAt(Line, 4), Line.split(' ').first.str(),
                             Line.substr(Line.find('/')).str()});
  return Space;
}

uint32_t innerPidOf(uint32_t Pid) {
  const std::string Ids = statusOf(Pid, "NSpid");
  return Ids.empty() ? Pid : numberAt(Ids.substr(Ids.rfind('\t') + 1), 0);
}

uint64_t pidNamespaceOf(uint32_t Pid) {
  struct stat Status = {};
  return stat((procFolder(Pid) + "/ns/pid").c_str(), &Status) == 0
             ? Status.st_ino
             : 0;
}

std::optional<uint64_t> residentBytesOf(uint32_t Pid) {
  const auto Pages = readOfAnyThread(Pid, "statm");
  if (!Pages || numberAt(*Pages, 0) == 0)
    return std::nullopt;
  return numberAt(*Pages, 1) * sysconf(_SC_PAGESIZE);
}

} // namespace mprof
