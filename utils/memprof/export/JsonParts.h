//===- JsonParts.h - What all JSON outputs have in common -------*- C++ -*-===//
//
// Each writes members of the object that is open.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_TOOL_EXPORT_JSONPARTS_H
#define MEMPROF_TOOL_EXPORT_JSONPARTS_H

#include "analysis/Selection.h"
#include "text/JsonWriter.h"

#include <span>

namespace mprof {

void writeTexts(JsonWriter &Json, std::string_view Key, const auto &Texts) {
  Json.array(Key, [&] {
    for (const std::string_view Text : Texts)
      Json.element(Text);
  });
}

/// The command, how the run ended, sampling, the resident set and warnings.
void writeRun(JsonWriter &Json, const Profile &P);
/// The same, and what kind of figure the selection's peak is.
void writeRun(JsonWriter &Json, const Selection &S);
/// `Sum` is of all its records.
void writeAllocator(JsonWriter &Json, const Profile &P, AllocatorId Id,
                    const Counts &Sum);
void writeCounts(JsonWriter &Json, const Counts &C);
/// `type` and `type_size`.
void writeTypeName(JsonWriter &Json, const Type &T);
/// The name, and all else that is known of the type.
void writeType(JsonWriter &Json, const Profile &P, const Type &T);
void writeLabels(JsonWriter &Json, const LabelSet &Labels);
void writeCounters(JsonWriter &Json, const Profile &P);
/// `min_size` and `max_size`.
void writeSizeClass(JsonWriter &Json, uint32_t SizeClass);
void writeLocation(JsonWriter &Json, const Profile &P, LocationId Id);
void writeStack(JsonWriter &Json, const Profile &P,
                std::span<const LocationId> Frames);

void writeCycle(JsonWriter &Json, const Cycle &C);
/// `memory`, which is null without an account.
void writeMemory(JsonWriter &Json, const std::optional<MemoryAccount> &Memory);

} // namespace mprof

#endif // MEMPROF_TOOL_EXPORT_JSONPARTS_H
