add_library(MemProf MODULE
  Allocations.cpp
  CallSelection.cpp
  Descriptors.cpp
  FrameNames.cpp
  FrontendLoader.cpp
  HintAnnotations.cpp
  HintEmitter.cpp
  HintEncoding.cpp
  HintMarks.cpp
  HintsForLibraries.cpp
  HintsFromDebugInfo.cpp
  Hints.cpp
  Instrument.cpp
  KnownCallees.cpp
  Notifications.cpp
  Plugin.cpp
  Prepare.cpp
  Regions.cpp
  ReplacedNew.cpp
  Resolvers.cpp
  RuntimeCalls.cpp
  ShadowStack.cpp
  StackTop.cpp
  TailCalls.cpp
)
set_target_properties(MemProf PROPERTIES PREFIX "" CXX_VISIBILITY_PRESET hidden)
target_compile_definitions(MemProf PRIVATE MEMPROF_VERSION="${PROJECT_VERSION}")
# LLVM's own symbols come from the program that loads the plugin.
target_link_libraries(MemProf PRIVATE memprof_options memprof_llvm_headers ${CMAKE_DL_LIBS})

add_subdirectory(frontend)
add_dependencies(MemProf MemProfFrontend)
