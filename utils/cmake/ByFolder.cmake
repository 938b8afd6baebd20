# Compiles a target's sources one folder at a time, which takes a third of the
# time: most of it would go to the same headers, again and again. A source that
# already has a UNITY_GROUP keeps it. CMAKE_UNITY_BUILD overrides this, with ON
# for one piece and OFF for each file alone.
function(memprof_compile_by_folder target)
  if(DEFINED CMAKE_UNITY_BUILD)
    return()
  endif()
  set_target_properties(${target} PROPERTIES
    UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    get_source_file_property(group ${source} UNITY_GROUP)
    if(NOT group)
      get_filename_component(folder ${source} ABSOLUTE)
      cmake_path(GET folder PARENT_PATH folder)
      cmake_path(GET folder FILENAME group)
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endif()
  endforeach()
endfunction()
