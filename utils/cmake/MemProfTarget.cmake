# MemProf::MemProf adds to a target what memprof-cc adds to a command line.
# utils/wrapper/Command.cpp gives the reasons for the flags and their order.

# Sets `out` to a generator expression: is this file compiled as `language` by
# Clang `major`?
function(_memprof_compiler_matches out language major)
  math(EXPR next "${major} + 1")
  set(version "$<${language}_COMPILER_VERSION>")
  string(JOIN "," terms
    "$<COMPILE_LANG_AND_ID:${language},Clang>"
    "$<VERSION_GREATER_EQUAL:${version},${major}>"
    "$<VERSION_LESS:${version},${next}>")
  set(${out} "$<AND:${terms}>" PARENT_SCOPE)
endfunction()

function(memprof_define_target lib major)
  _memprof_compiler_matches(c_matches C ${major})
  _memprof_compiler_matches(cxx_matches CXX ${major})
  set(matches "$<OR:${c_matches},${cxx_matches}>")
  set(mismatches "$<AND:$<COMPILE_LANGUAGE:C,CXX>,$<NOT:${matches}>>")
  set(stand_in "${lib}/memprof/libmemprof_rt.so")

  add_library(MemProf::MemProf INTERFACE IMPORTED GLOBAL)
  target_include_directories(MemProf::MemProf INTERFACE "${lib}/memprof/include")
  target_compile_options(MemProf::MemProf INTERFACE
    "$<${matches}:-fplugin=${lib}/MemProf.so>"
    # Loaded anyway, but ccache notices a change only in a file that is named.
    "$<${matches}:-fplugin=${lib}/MemProfFrontend.so>"
    "$<${matches}:-fpass-plugin=${lib}/MemProf.so>"
    "$<${mismatches}:--include=${lib}/memprof/wrong_compiler.h>")
  # Unlike -Wl, -Xlinker leaves commas in paths alone.
  set(link "-Xlinker \"${stand_in}\"")
  target_link_options(MemProf::MemProf INTERFACE
    "SHELL:-Wl,--push-state,--no-as-needed ${link} -Wl,--pop-state")
  # Before policy CMP0099, a static library passes on only these.
  target_link_libraries(MemProf::MemProf INTERFACE "${link}")
  if(NOT lib STREQUAL "/usr/lib")
    target_link_libraries(MemProf::MemProf INTERFACE
      "-Xlinker -rpath -Xlinker \"${lib}\"")
  endif()
  set_property(GLOBAL PROPERTY MEMPROF_INCLUDE "${lib}/memprof/include")
  set_property(GLOBAL PROPERTY MEMPROF_POOLS "${lib}/memprof/pools")
  set_property(GLOBAL PROPERTY MEMPROF_COMPILER_MATCHES "${matches}")
endfunction()

# memprof_pools(<target> [PRIVATE|PUBLIC|INTERFACE] <file or shipped name>...)
# is -fmemprof-pools for a target. PUBLIC, the default, reaches the targets that
# link it, since they compile the pool's inline functions too.
function(memprof_pools target)
  set(scope PUBLIC)
  if(ARGV1 MATCHES "^(PRIVATE|PUBLIC|INTERFACE)$")
    list(POP_FRONT ARGN scope)
  endif()
  get_property(folder GLOBAL PROPERTY MEMPROF_POOLS)
  get_property(matches GLOBAL PROPERTY MEMPROF_COMPILER_MATCHES)
  file(GLOB shipped RELATIVE "${folder}" "${folder}/*.pools")
  list(TRANSFORM shipped REPLACE "\\.pools$" "")
  foreach(name IN LISTS ARGN)
    if(name IN_LIST shipped)
      set(path "${folder}/${name}.pools")
    else()
      get_filename_component(path "${name}" ABSOLUTE)
    endif()
    if(NOT EXISTS "${path}" OR IS_DIRECTORY "${path}")
      list(JOIN shipped ", " shipped)
      message(FATAL_ERROR "There is no pools file ${path}; MemProf ships ${shipped}.")
    endif()
    # A changed file changes the command, for the build tool and for ccache.
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${path}")
    file(SHA256 "${path}" digest)
    string(REPLACE ">" "$<ANGLE-R>" path "${path}")
    target_compile_options(${target} ${scope}
      "$<${matches}:-fplugin-arg-mprof-pools=${path}>"
      "$<${matches}:-fplugin-arg-mprof-digest=${digest}>")
  endforeach()
endfunction()

# Leaves the given source files uninstrumented in this folder's targets.
function(memprof_skip_sources)
  # Only the plugin knows the option, and our header path shows that a target
  # loads it.
  get_property(ours GLOBAL PROPERTY MEMPROF_INCLUDE)
  string(REPLACE "," "$<COMMA>" ours "${ours}")
  set(instrumented "$<IN_LIST:${ours},$<TARGET_PROPERTY:INCLUDE_DIRECTORIES>>")
  set_property(SOURCE ${ARGN} APPEND PROPERTY COMPILE_OPTIONS
    "$<${instrumented}:-mllvm=-mprof-skip-file>")
endfunction()
