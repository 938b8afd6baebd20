//===- Target.h - What a scan looks at --------------------------*- C++ -*-===//
//
// A stopped process or a core file. Nothing that it says can be trusted.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_TOOL_TARGET_TARGET_H
#define MEMPROF_TOOL_TARGET_TARGET_H

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace mprof {

struct AddressRange {
  uint64_t Start = 0, End = 0;

  uint64_t size() const { return End - Start; }
  bool contains(uint64_t Address) const {
    return Address >= Start && Address < End;
  }
};

/// A line of /proc/PID/maps.
struct MemoryArea : AddressRange {
  bool IsReadable = false, IsWritable = false, IsShared = false;
  /// A file's path, a name such as `[heap]`, or empty. A core has only paths.
  std::string Name;
  uint64_t FileOffset = 0;
  uint64_t ResidentBytes = 0; ///< From smaps. Zero in a core.
};

struct StoppedThread {
  uint32_t Id = 0;
  uint64_t StackPointer = 0, ThreadPointer = 0, ProgramCounter = 0;
  std::vector<uint64_t> Registers; ///< General and vector ones, but for zeros.
};

/// A copy of some memory, or a view of a core. Start and End are multiples
/// of 8, and `Bytes` is aligned to it.
struct ImagePiece : AddressRange {
  const char *Bytes = nullptr;
};

/// Memory that can be read after the process has gone on, and after its Target
/// is gone. What no piece covers holds no pointer.
class MemoryImage {
public:
  virtual ~MemoryImage() = default;

  std::vector<ImagePiece> Pieces; ///< By address, and disjoint.
};

class Target {
public:
  /// Lets a process go on.
  virtual ~Target() = default;

  virtual uint32_t pid() const = 0;
  virtual uint64_t pageBytes() const = 0;
  /// By address, and disjoint.
  virtual const std::vector<MemoryArea> &areas() const = 0;
  virtual const std::vector<StoppedThread> &threads() const = 0;

  /// False unless all of it could be read.
  virtual bool read(uint64_t Address, std::span<char> Into) const = 0;
  /// Keeps at least the pages of `Ranges` that were ever written to. The ranges
  /// are by address, and disjoint.
  virtual std::unique_ptr<MemoryImage>
  keep(std::span<const AddressRange> Ranges) const = 0;
  /// The runs of pages in `Range` that count in the resident set. A core does
  /// not know.
  virtual std::optional<std::vector<AddressRange>>
  residentIn(AddressRange Range) const = 0;

  /// How this process can open the file that `Area` maps.
  virtual std::string pathOf(const MemoryArea &Area) const = 0;

  /// Why this may not show all of the process at one instant, each with a cure.
  /// `keep` may add to them.
  mutable std::vector<std::string> Doubts;
};

} // namespace mprof

#endif // MEMPROF_TOOL_TARGET_TARGET_H
