# The maker of the profiles that utils/bench-report times the tool on.

add_executable(memprof-large-profile LargeProfile.cpp)
set_target_properties(memprof-large-profile PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY $<1:${CMAKE_CURRENT_BINARY_DIR}>)
target_link_libraries(memprof-large-profile PRIVATE memprof_tool)

# utils/bench-types builds these itself. This tells clang-tidy of their headers.
add_library(memprof-container-programs OBJECT EXCLUDE_FROM_ALL
  containers/llvm.cpp containers/qt.cpp)
set(qt_headers /usr/include/${CMAKE_LIBRARY_ARCHITECTURE}/qt5)
target_include_directories(memprof-container-programs SYSTEM PRIVATE
  ${qt_headers} ${qt_headers}/QtCore)
target_link_libraries(memprof-container-programs PRIVATE memprof_llvm_headers)
set_target_properties(memprof-container-programs PROPERTIES
  POSITION_INDEPENDENT_CODE ON UNITY_BUILD OFF)
