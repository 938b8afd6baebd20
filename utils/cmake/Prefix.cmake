# Gives the build tree the headers of an installed prefix.

set(public_headers memprof.h memprof.hpp typed.h)

file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include/memprof
                    ${PROJECT_BINARY_DIR}/lib/memprof/include)
foreach(header IN LISTS public_headers)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/include/memprof/${header}
       ${PROJECT_BINARY_DIR}/include/memprof/${header} SYMBOLIC)
endforeach()

# Users' compilers search this folder, not the prefix's include/, which may hold
# other packages' headers and would change what their programs are built from.
file(CREATE_LINK ../../../include/memprof
     ${PROJECT_BINARY_DIR}/lib/memprof/include/memprof SYMBOLIC)
