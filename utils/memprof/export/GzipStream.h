//===- GzipStream.h - Compresses as it writes -------------------*- C++ -*-===//

#ifndef MEMPROF_TOOL_EXPORT_GZIPSTREAM_H
#define MEMPROF_TOOL_EXPORT_GZIPSTREAM_H

#include <string_view>

#define ZLIB_CONST
#include <zlib.h>

namespace llvm {
class raw_ostream;
} // namespace llvm

namespace mprof {

/// Writes one gzip member, which the destructor ends.
class GzipStream {
public:
  explicit GzipStream(llvm::raw_ostream &Out);
  GzipStream(const GzipStream &) = delete;
  GzipStream &operator=(const GzipStream &) = delete;
  ~GzipStream();

  void write(std::string_view Bytes);

private:
  void drain(int Flush);

  llvm::raw_ostream &Out;
  z_stream State = {};
};

} // namespace mprof

#endif // MEMPROF_TOOL_EXPORT_GZIPSTREAM_H
