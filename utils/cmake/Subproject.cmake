# Keeps an enclosing project's settings out of MemProf's own code. The plugin is
# loaded into Clang and the runtime sits under malloc, so neither can take a
# sanitizer, another C++ library or a debug build's speed.

string(TOUPPER "${CMAKE_BUILD_TYPE};${CMAKE_CONFIGURATION_TYPES}" configurations)
foreach(kind IN ITEMS C CXX EXE_LINKER SHARED_LINKER MODULE_LINKER)
  set(CMAKE_${kind}_FLAGS "")
  foreach(configuration IN ITEMS ${configurations})
    set(CMAKE_${kind}_FLAGS_${configuration} "")
    set(CMAKE_${configuration}_POSTFIX "")
    foreach(output IN ITEMS ARCHIVE LIBRARY RUNTIME)
      unset(CMAKE_${output}_OUTPUT_DIRECTORY_${configuration})
    endforeach()
  endforeach()
endforeach()
set(CMAKE_C_FLAGS "-O3 -DNDEBUG")
set(CMAKE_CXX_FLAGS "-O3 -DNDEBUG")

foreach(property IN ITEMS COMPILE_DEFINITIONS COMPILE_OPTIONS
                          INCLUDE_DIRECTORIES LINK_LIBRARIES LINK_OPTIONS)
  set_directory_properties(PROPERTIES ${property} "")
endforeach()

# Other flags from add_definitions() are in no property and cannot be listed, so
# those that would break MemProf are removed or overridden by name.
remove_definitions(-fno-exceptions -fno-rtti -stdlib=libc++ -Werror
                   -pedantic-errors --coverage)
add_compile_options(-O3 -fno-sanitize=all)

set(BUILD_SHARED_LIBS OFF)
set(CMAKE_COMPILE_WARNING_AS_ERROR OFF)
set(CMAKE_CXX_CLANG_TIDY "")
set(CMAKE_CXX_EXTENSIONS ON)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION OFF)

# Nobody edits this copy, and it builds three times faster in one piece.
set(CMAKE_UNITY_BUILD ON)

# Defines the targets that find_package(MemProf) would.
function(memprof_export_to_enclosing_project)
  include(${PROJECT_SOURCE_DIR}/utils/cmake/MemProfTarget.cmake)
  memprof_define_target(${PROJECT_BINARY_DIR}/lib ${MEMPROF_LLVM_MAJOR})

  # Ninja holds compiles back only for a custom target, not for a library.
  add_custom_target(memprof_ready)
  add_dependencies(memprof_ready
    MemProf MemProfFrontend memprof_rt memprof_rt_link)
  add_dependencies(MemProf::MemProf memprof_ready)
  if(TARGET memprof)
    add_executable(MemProf::memprof ALIAS memprof)
  endif()
endfunction()
