# The Clang half of the plugin. Its Clang and LLVM symbols stay undefined: the
# compiler that loads it has them.
add_library(MemProfFrontend MODULE
  ../HintEncoding.cpp
  ArgumentHints.cpp
  BlockFlow.cpp
  CallHints.cpp
  Callees.cpp
  FrontendPlugin.cpp
  FunctionBody.cpp
  ReachingDefinitions.cpp
  SizeAnalysis.cpp
  SizeFormula.cpp
  StandardNodes.cpp
  TypeCatalog.cpp
  TypeNames.cpp)
# It uses namespace llvm, and the rest namespace clang.
set_source_files_properties(../HintEncoding.cpp PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(MemProfFrontend PRIVATE
  memprof_options memprof_llvm_headers)
set_target_properties(MemProfFrontend PROPERTIES
  PREFIX ""
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON)
