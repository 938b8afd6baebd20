//===- GzipStream.cpp - Compresses as it writes ---------------------------===//

#include "export/GzipStream.h"

#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/raw_ostream.h"

#include <algorithm>
#include <array>

namespace mprof {

constexpr size_t ChunkBytes = 16384;

GzipStream::GzipStream(llvm::raw_ostream &Out) : Out(Out) {
  constexpr int GzipFraming = 16, MemoryLevel = 8;
  if (deflateInit2(&State, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS + GzipFraming,
                   MemoryLevel, Z_DEFAULT_STRATEGY) != Z_OK)
    llvm::report_bad_alloc_error("zlib has no memory to compress with");
}

GzipStream::~GzipStream() {
  drain(Z_FINISH);
  deflateEnd(&State);
}

void GzipStream::write(std::string_view Bytes) {
  while (!Bytes.empty()) {
    const size_t Size = std::min(Bytes.size(), ChunkBytes);
    State.next_in = reinterpret_cast<const Bytef *>(Bytes.data());
    State.avail_in = static_cast<uInt>(Size);
    drain(Z_NO_FLUSH);
    Bytes.remove_prefix(Size);
  }
}

void GzipStream::drain(int Flush) {
  std::array<char, ChunkBytes> Chunk;
  do {
    State.next_out = reinterpret_cast<Bytef *>(Chunk.data());
    State.avail_out = Chunk.size();
    deflate(&State, Flush);
    Out.write(Chunk.data(), Chunk.size() - State.avail_out);
  } while (State.avail_out == 0);
}

} // namespace mprof
