//===- PoolEncoding.cpp - A pool's function, for the pass -----------------===//

#include "encoding/PoolEncoding.h"

#include "encoding/Bytes.h"

#include "memprof/abi.h"

using namespace llvm;

namespace mprof::pass {

std::string encodePoolFunction(const PoolFunction &Function) {
  std::string Out = PoolAnnotationPrefix.str();
  put(Out, abi::Version);
  putString(Out, Function.Origin);
  putString(Out, Function.Section);
  put(Out, Function.SectionFlags);
  put(Out, Function.Verb);
  putString(Out, Function.Hint);
  for (const PoolParameter &Parameter : Function.Parameters)
    put(Out, Parameter);
  return Out;
}

std::optional<PoolFunction> decodePoolFunction(StringRef Annotation) {
  if (!Annotation.consume_front(PoolAnnotationPrefix) ||
      take<uint32_t>(Annotation) != abi::Version)
    return std::nullopt;
  PoolFunction Function = {.Origin = takeString(Annotation),
                           .Section = takeString(Annotation),
                           .SectionFlags = take<uint32_t>(Annotation),
                           .Verb = take<PoolVerb>(Annotation),
                           .Hint = takeString(Annotation)};
  while (!Annotation.empty())
    Function.Parameters.push_back(take<PoolParameter>(Annotation));
  return Function;
}

} // namespace mprof::pass
