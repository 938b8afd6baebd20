# Includes run one way, from each of these folders to those before it:
# model, text, file, analysis, export and html, commands.

# What first meets a file's bytes. The fuzzer compiles these with its checks.
set(reader_sources
  file/InputFile.cpp
  file/Reader.cpp
  file/RecordParser.cpp
  model/Demangler.cpp
  model/ProfileBuilder.cpp
  text/Text.cpp
  text/Units.cpp
)

add_library(memprof_tool STATIC
  ${reader_sources}
  analysis/Advice.cpp
  analysis/Comparison.cpp
  analysis/LibraryPools.cpp
  analysis/Ranking.cpp
  analysis/Selection.cpp
  analysis/Sites.cpp
  analysis/Suppressions.cpp
  commands/Advise.cpp
  commands/Check.cpp
  commands/Child.cpp
  commands/Convert.cpp
  commands/Diff.cpp
  commands/Gate.cpp
  commands/Inputs.cpp
  commands/PrintRanking.cpp
  commands/Printer.cpp
  commands/Processes.cpp
  commands/Report.cpp
  commands/Run.cpp
  commands/RunVariable.cpp
  commands/Top.cpp
  export/Dhat.cpp
  export/Folded.cpp
  export/Formats.cpp
  export/FrameText.cpp
  export/FullTimeline.cpp
  export/GzipStream.cpp
  export/HeapText.cpp
  export/Json.cpp
  export/JsonParts.cpp
  export/Massif.cpp
  export/Notes.cpp
  export/Pprof.cpp
  export/Typed.cpp
  file/Glob.cpp
  file/Output.cpp
  file/Writer.cpp
  model/Layout.cpp
  model/LibraryFrames.cpp
  model/Merger.cpp
  text/JsonWriter.cpp
  text/Names.cpp
  text/Note.cpp
  text/Progress.cpp
  text/Terminal.cpp
)
set_target_properties(memprof_tool PROPERTIES
  ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}
  READER_SOURCES "${reader_sources}")
target_include_directories(memprof_tool PUBLIC .)
# Clang 22 warns about the inside of libstdc++ 12's std::stable_sort.
target_compile_options(memprof_tool PRIVATE -Wno-deprecated-declarations)
target_link_libraries(memprof_tool PUBLIC memprof_options memprof_llvm_headers)
add_subdirectory(html)

# For the pprof export.
find_package(ZLIB REQUIRED)
find_path(MEMPROF_PROTOZERO_INCLUDE protozero/pbf_builder.hpp REQUIRED)
target_include_directories(memprof_tool SYSTEM PRIVATE
  ${MEMPROF_PROTOZERO_INCLUDE})
target_link_libraries(memprof_tool PRIVATE ZLIB::ZLIB)

# Loading all of LLVM takes longer than most commands do, so its two small
# libraries are linked in where they exist. Naming their files leaves out Z3
# and zstd, which their targets would bring and the tool does not use.
find_library(MEMPROF_LLVM_SUPPORT libLLVMSupport.a
  PATHS ${LLVM_LIBRARY_DIRS} NO_DEFAULT_PATH NO_CACHE)
if(MEMPROF_LLVM_SUPPORT)
  set(llvm_libraries
    $<TARGET_FILE:LLVMSupport> $<TARGET_FILE:LLVMDemangle> ${CMAKE_DL_LIBS})
else()
  set(llvm_libraries LLVM)
endif()
target_link_libraries(memprof_tool PUBLIC ${llvm_libraries})
target_link_options(memprof_tool INTERFACE LINKER:--gc-sections)

find_package(CLI11 CONFIG REQUIRED)
add_executable(memprof Main.cpp commands/ArgumentParser.cpp)
target_link_libraries(memprof PRIVATE memprof_tool CLI11::CLI11)
target_compile_definitions(memprof PRIVATE MEMPROF_VERSION="${PROJECT_VERSION}")
# Optimising CLI11 would take longer than all the parsing that it will ever do.
target_compile_options(memprof PRIVATE -O0)
