//===- Scan.h - Who holds each live heap block ------------------*- C++ -*-===//
//
// A tree of places says who holds what. Each live heap block is at one place:
//
//   server                      a root
//     Server::cache             an embedded struct, so no block is here
//       Cache::pages            std::list<std::string> node
//         (no step)             char: the strings inside those nodes
//
// A holding's path is the steps from the root to its place, less the empty
// ones. What a block costs with all that it owns is the sum at and below its
// place.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_TOOL_MODEL_SCAN_H
#define MEMPROF_TOOL_MODEL_SCAN_H

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace mprof {

using PlaceId = uint32_t;
inline constexpr PlaceId NoPlace = 0;

inline constexpr std::string_view StackRoot = "(stack)";
inline constexpr std::string_view MappingRoot = "(mapping)";
inline constexpr std::string_view LostRoot = "(lost)";
/// A forked child's copy of its parent's heap.
inline constexpr std::string_view InheritedRoot = "(inherited)";
/// For the blocks that a scan with no verdict did not reach.
inline constexpr std::string_view UnknownRoot = "(unknown)";
/// Stands for the middle of a path, in a tree that would be too large.
inline constexpr std::string_view OmittedSteps = "...";

struct Place {
  PlaceId Parent = NoPlace; ///< A lower id. None for a root.
  /// A root's name, `Class::member`, `[Type]`, or empty inside a container.
  std::string Step;
};

enum class Reach : uint8_t { Reachable, Lost, Indirect };

/// Blocks that have all but their figures in common. Those of one place have
/// one type. Under LostRoot they also have one stack: its children are the
/// places of the lost blocks, and all below those is indirect.
struct Holding {
  PlaceId Place = NoPlace;
  Reach State = Reach::Reachable;
  bool IsShared = false;                    ///< Another holder ranked as high.
  uint32_t Type = 0, Stack = 0, Labels = 0; ///< Ids in the Profile.
  uint64_t Calls = 0, Objects = 0, Bytes = 0;
  uint64_t UnusedBytes = 0, PinnedBytes = 0;
};

/// Lost cycles that the same members close.
struct Cycle {
  std::vector<std::string> Members;
  uint64_t Count = 0;
  uint64_t Bytes = 0;      ///< With all that they hold.
  PlaceId Place = NoPlace; ///< Of the one block in each that counts as lost.
};

enum class MemoryPart : uint8_t {
  Live,
  Rounding,
  Pinned,
  Free,
  Mapped,
  Stacks,
  Data,
  Files,
  Profiler,
  Other,
};
inline constexpr std::array<std::string_view, 10> MemoryPartNames = {
    "live",   "rounding", "pinned", "free",     "mapped",
    "stacks", "data",     "files",  "profiler", "other"};

/// The resident set, part by part.
struct MemoryAccount {
  uint64_t Rss = 0;
  std::array<uint64_t, MemoryPartNames.size()> Parts = {};

  uint64_t &operator[](MemoryPart Part) {
    return Parts[static_cast<size_t>(Part)];
  }
  uint64_t operator[](MemoryPart Part) const {
    return Parts[static_cast<size_t>(Part)];
  }
};

struct Scan {
  std::string Name;
  uint32_t Pid = 0;
  uint64_t Micros = 0; ///< Since the process started.
  /// Without one, no holding is lost, and a warning gives the cause and a cure.
  /// A scan that could not be made at all is kept so, with no holdings.
  bool HasVerdict = false;
  std::vector<std::string> Warnings;
  std::vector<Place> Places = {{}}; ///< Entry 0 stands for none.
  std::vector<Holding> Holdings;
  std::vector<Cycle> Cycles;
  std::optional<MemoryAccount> Memory; ///< A core has none.
};

} // namespace mprof

#endif // MEMPROF_TOOL_MODEL_SCAN_H
