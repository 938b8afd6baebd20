# The Clang half of the plugin.
add_library(MemProfFrontend MODULE
  ArenaNotes.cpp
  ArgumentHints.cpp
  BlockFlow.cpp
  CallHints.cpp
  Callees.cpp
  FrontendPlugin.cpp
  FunctionBody.cpp
  Origins.cpp
  ReachingDefinitions.cpp
  SizeAnalysis.cpp
  SizeFormula.cpp
  SoleStores.cpp
  StandardNodes.cpp
  TypeCatalog.cpp
  TypeNames.cpp)
target_link_libraries(MemProfFrontend PRIVATE
  memprof_plugin_options memprof_hint_encoding)
set_target_properties(MemProfFrontend PROPERTIES
  PREFIX ""
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON)
