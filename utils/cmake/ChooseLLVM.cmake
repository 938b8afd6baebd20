# Sets MEMPROF_LLVM_MAJOR, _BIN, _INCLUDE, _LIB and _HAS_RTTI, and makes that
# LLVM's Clang the default compiler. It does without find_package(LLVM), which
# cannot run before project(), and would share its cache entry and its targets
# with an enclosing project that links another LLVM.

set(MEMPROF_LLVM_OLDEST 19)
set(MEMPROF_LLVM_NEWEST 22)

# Sets llvm_major and llvm_root for the folder that holds an LLVMConfig.cmake,
# and llvm_problem to why MemProf cannot use it, if so.
function(memprof_inspect_llvm dir)
  set(llvm_major "")
  set(llvm_problem "")
  file(REAL_PATH "${dir}" dir BASE_DIRECTORY "${CMAKE_BINARY_DIR}")
  get_filename_component(llvm_root "${dir}/../../.." ABSOLUTE)
  if(NOT EXISTS "${dir}/LLVMConfig.cmake")
    set(llvm_problem "holds no LLVMConfig.cmake")
    return(PROPAGATE llvm_major llvm_problem)
  endif()
  file(STRINGS "${dir}/LLVMConfig.cmake" line REGEX "set\\(LLVM_VERSION_MAJOR ")
  string(REGEX MATCH "[0-9]+" llvm_major "${line}")
  if(NOT llvm_major GREATER_EQUAL MEMPROF_LLVM_OLDEST
     OR llvm_major GREATER MEMPROF_LLVM_NEWEST)
    set(llvm_problem "is LLVM ${llvm_major}")
  elseif(NOT EXISTS "${llvm_root}/bin/clang")
    set(llvm_problem "has no Clang (Debian: clang-${llvm_major})")
  elseif(NOT EXISTS "${llvm_root}/include/clang/AST/AST.h")
    set(llvm_problem
      "lacks Clang's headers (Debian: libclang-${llvm_major}-dev)")
  endif()
  return(PROPAGATE llvm_major llvm_root llvm_problem)
endfunction()

# Sets llvm_dirs to every LLVM installation in sight, likeliest first.
function(memprof_list_llvms)
  string(REPLACE ":" ";" prefixes "$ENV{LLVM_ROOT}:$ENV{CMAKE_PREFIX_PATH}")
  string(REPLACE ":" ";" path "$ENV{PATH}")
  list(TRANSFORM path APPEND "/..")
  file(GLOB packaged /usr/lib/llvm* /usr/lib64/llvm* /usr/lib/llvm/* /opt/llvm*)
  set(llvm_dirs "")
  foreach(root IN ITEMS ${LLVM_ROOT} ${CMAKE_PREFIX_PATH} ${prefixes} ${path}
                        ${packaged})
    foreach(lib IN ITEMS lib lib64)
      if(EXISTS "${root}/${lib}/cmake/llvm/LLVMConfig.cmake")
        file(REAL_PATH "${root}/${lib}/cmake/llvm" dir)
        list(APPEND llvm_dirs "${dir}")
      endif()
    endforeach()
  endforeach()
  list(REMOVE_DUPLICATES llvm_dirs)
  return(PROPAGATE llvm_dirs)
endfunction()

# Sets llvm_wanted to the version of the enclosing project's Clang, which will
# have to load the plugin.
function(memprof_match_enclosing_compiler)
  set(found "")
  foreach(language IN ITEMS CXX C)
    if(NOT CMAKE_${language}_COMPILER_LOADED)
      continue()
    endif()
    set(id "${CMAKE_${language}_COMPILER_ID}")
    set(version "${CMAKE_${language}_COMPILER_VERSION}")
    string(REGEX MATCH "^[0-9]+" llvm_wanted "${version}")
    if(id STREQUAL "Clang" AND llvm_wanted GREATER_EQUAL MEMPROF_LLVM_OLDEST
       AND llvm_wanted LESS_EQUAL MEMPROF_LLVM_NEWEST)
      return(PROPAGATE llvm_wanted)
    endif()
    set(found "${id} ${version}")
  endforeach()
  if(found)
    message(FATAL_ERROR
      "MemProf needs Clang ${MEMPROF_LLVM_OLDEST} to ${MEMPROF_LLVM_NEWEST}, "
      "but this project is compiled with ${found}. Configure a new build "
      "folder with CC=clang-${MEMPROF_LLVM_NEWEST} "
      "CXX=clang++-${MEMPROF_LLVM_NEWEST}.")
  endif()
endfunction()

function(memprof_choose_llvm)
  set(llvm_wanted "")
  memprof_match_enclosing_compiler()
  set(setting MEMPROF_LLVM_DIR)
  if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
    set(setting LLVM_DIR)
  endif()
  if(${setting})
    set(llvm_dirs "${${setting}}")
  else()
    memprof_list_llvms()
    # An enclosing project's LLVM is only a candidate.
    if(LLVM_DIR)
      list(PREPEND llvm_dirs "${LLVM_DIR}")
    endif()
  endif()

  set(MEMPROF_LLVM_MAJOR 0)
  set(rejected "")
  foreach(dir IN LISTS llvm_dirs)
    memprof_inspect_llvm("${dir}")
    if(llvm_problem)
      string(APPEND rejected "\n  ${dir} ${llvm_problem}")
    elseif(llvm_wanted AND NOT llvm_major EQUAL llvm_wanted)
      string(APPEND rejected "\n  ${dir} is LLVM ${llvm_major}")
    elseif(llvm_major GREATER MEMPROF_LLVM_MAJOR)
      set(MEMPROF_LLVM_MAJOR ${llvm_major})
      set(MEMPROF_LLVM_BIN "${llvm_root}/bin")
      set(MEMPROF_LLVM_INCLUDE "${llvm_root}/include")
      set(chosen "${dir}")
    endif()
  endforeach()

  if(NOT MEMPROF_LLVM_MAJOR)
    set(needed "${MEMPROF_LLVM_OLDEST} to ${MEMPROF_LLVM_NEWEST}")
    if(llvm_wanted)
      set(needed "${llvm_wanted}, to match this project's compiler")
    endif()
    message(FATAL_ERROR
      "MemProf needs LLVM and Clang ${needed}, with their headers. "
      "-D${setting}=<prefix>/lib/cmake/llvm picks one.${rejected}")
  endif()
  set(${setting} "${chosen}" CACHE PATH "The folder with LLVMConfig.cmake")
  file(REAL_PATH "${chosen}" chosen BASE_DIRECTORY "${CMAKE_BINARY_DIR}")
  get_filename_component(MEMPROF_LLVM_LIB "${chosen}/../.." ABSOLUTE)
  file(STRINGS "${chosen}/LLVMConfig.cmake" line REGEX "set\\(LLVM_ENABLE_RTTI ")
  string(REGEX REPLACE ".*RTTI ([^)]*).*" "\\1" MEMPROF_LLVM_HAS_RTTI "${line}")
  message(STATUS "MemProf is built for Clang ${MEMPROF_LLVM_MAJOR} in "
                 "${MEMPROF_LLVM_BIN}")
  return(PROPAGATE MEMPROF_LLVM_MAJOR MEMPROF_LLVM_BIN MEMPROF_LLVM_INCLUDE
                   MEMPROF_LLVM_LIB MEMPROF_LLVM_HAS_RTTI)
endfunction()

memprof_choose_llvm()

if(NOT CMAKE_TOOLCHAIN_FILE AND NOT DEFINED ENV{CMAKE_TOOLCHAIN_FILE})
  if(NOT CMAKE_C_COMPILER AND NOT DEFINED ENV{CC})
    set(CMAKE_C_COMPILER "${MEMPROF_LLVM_BIN}/clang" CACHE FILEPATH "")
  endif()
  if(NOT CMAKE_CXX_COMPILER AND NOT DEFINED ENV{CXX})
    set(CMAKE_CXX_COMPILER "${MEMPROF_LLVM_BIN}/clang++" CACHE FILEPATH "")
  endif()
endif()
