# docs/architecture.md gives the order of these folders.

find_package(CLI11 CONFIG QUIET)
find_package(ZLIB QUIET)
find_path(MEMPROF_PROTOZERO_INCLUDE protozero/pbf_builder.hpp)
set(missing "")
if(NOT CLI11_FOUND)
  list(APPEND missing CLI11)
endif()
if(NOT MEMPROF_PROTOZERO_INCLUDE)
  list(APPEND missing protozero)
endif()
if(NOT ZLIB_FOUND)
  list(APPEND missing zlib)
endif()
list(JOIN missing ", " missing)
if(missing AND PROJECT_IS_TOP_LEVEL)
  message(FATAL_ERROR "The memprof command needs ${missing}. "
                      "-DMEMPROF_BUILD_TOOL=OFF builds the rest without it.")
elseif(missing)
  # An enclosing project can record profiles without it.
  message(STATUS "MemProf skips the memprof command, which needs ${missing}")
  return()
endif()

# What first meets a file's bytes. The fuzzer compiles these with its checks.
set(reader_sources
  file/InputFile.cpp
  file/Reader.cpp
  file/RecordParser.cpp
  file/ScanRecord.cpp
  model/Demangler.cpp
  model/ProfileBuilder.cpp
  text/Text.cpp
  text/Units.cpp
)

file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*.cpp)
list(FILTER sources EXCLUDE REGEX "^(html|serve)/")
add_library(memprof_tool STATIC ${sources})
set_target_properties(memprof_tool PROPERTIES
  ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}
  READER_SOURCES "${reader_sources}")
target_include_directories(memprof_tool PUBLIC .)
# Clang 22 warns about the inside of libstdc++ 12's std::stable_sort.
target_compile_options(memprof_tool PRIVATE -Wno-deprecated-declarations)
target_link_libraries(memprof_tool PUBLIC memprof_options memprof_llvm_headers)
add_subdirectory(html)

# For the pprof export.
target_include_directories(memprof_tool SYSTEM PRIVATE
  ${MEMPROF_PROTOZERO_INCLUDE})
target_link_libraries(memprof_tool PRIVATE ZLIB::ZLIB)

# Loading all of LLVM takes longer than most commands do, so its two small
# libraries are linked in where they exist. The tool uses nothing of theirs that
# needs Z3 or zstd.
if(EXISTS ${MEMPROF_LLVM_LIB}/libLLVMSupport.a)
  set(llvm_libraries ${MEMPROF_LLVM_LIB}/libLLVMSupport.a
    ${MEMPROF_LLVM_LIB}/libLLVMDemangle.a ${CMAKE_DL_LIBS})
else()
  set(llvm_libraries ${MEMPROF_LLVM_LIB}/libLLVM.so)
endif()
target_link_libraries(memprof_tool PUBLIC ${llvm_libraries})
target_link_options(memprof_tool INTERFACE LINKER:--gc-sections)

file(GLOB command_line CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
list(REMOVE_ITEM command_line ServeElsewhere.cpp)
add_library(memprof_command_line OBJECT ${command_line})
target_link_libraries(memprof_command_line PUBLIC memprof_tool
                                           PRIVATE CLI11::CLI11)
target_compile_definitions(memprof_command_line PRIVATE
  MEMPROF_VERSION="${PROJECT_VERSION}")
# Optimising CLI11 would take longer than all the parsing that it will ever do.
target_compile_options(memprof_command_line PRIVATE -O0)

add_executable(memprof ServeElsewhere.cpp)
target_link_libraries(memprof PRIVATE memprof_command_line)
add_subdirectory(serve)
