# What both halves of the plugin are compiled with. LLVM's and Clang's own
# symbols stay undefined: the program that loads the plugin has them.
add_library(memprof_plugin_options INTERFACE)
target_include_directories(memprof_plugin_options INTERFACE .)
target_link_libraries(memprof_plugin_options INTERFACE memprof_options memprof_llvm_headers)

add_library(memprof_hint_encoding OBJECT
  encoding/HintEncoding.cpp
  encoding/PoolEncoding.cpp)
set_target_properties(memprof_hint_encoding PROPERTIES
  POSITION_INDEPENDENT_CODE ON
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON)
target_link_libraries(memprof_hint_encoding PRIVATE memprof_plugin_options)

add_library(MemProf MODULE
  FrontendLoader.cpp
  Instrument.cpp
  Plugin.cpp
  Prepare.cpp
  hints/CallMatching.cpp
  hints/HintAnnotations.cpp
  hints/HintEmitter.cpp
  hints/HintMarks.cpp
  hints/HintPrinter.cpp
  hints/Hints.cpp
  hints/HintsForBuffers.cpp
  hints/HintsForLibraries.cpp
  hints/HintsFromDebugInfo.cpp
  hints/Remarks.cpp
  instrument/Allocations.cpp
  instrument/AllocatorUses.cpp
  instrument/CallSelection.cpp
  instrument/Descriptors.cpp
  instrument/NamedPools.cpp
  instrument/Notifications.cpp
  instrument/PoolNotes.cpp
  instrument/ReplacedNew.cpp
  instrument/Resolvers.cpp
  instrument/ShadowStack.cpp
  instrument/Shapes.cpp
  instrument/SlotRegions.cpp
  instrument/StackTop.cpp
  instrument/TailCalls.cpp
  support/Annotations.cpp
  support/CleanupPads.cpp
  support/FrameNames.cpp
  support/KnownCallees.cpp
  support/RuntimeCalls.cpp
)
memprof_compile_by_folder(MemProf)
set_target_properties(MemProf PROPERTIES PREFIX "" CXX_VISIBILITY_PRESET hidden)
target_compile_definitions(MemProf PRIVATE MEMPROF_VERSION="${PROJECT_VERSION}")
target_link_libraries(MemProf PRIVATE
  memprof_plugin_options memprof_hint_encoding ${CMAKE_DL_LIBS})

add_subdirectory(frontend)
add_dependencies(MemProf MemProfFrontend)
