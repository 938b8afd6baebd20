# The maker of the profiles that utils/bench-report times the tool on.

add_executable(memprof-large-profile LargeProfile.cpp)
set_target_properties(memprof-large-profile PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY $<1:${CMAKE_CURRENT_BINARY_DIR}>)
target_link_libraries(memprof-large-profile PRIVATE memprof_tool)
