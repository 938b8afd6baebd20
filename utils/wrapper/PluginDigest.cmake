# Writes to OUTPUT a C++ file that holds the digests of FILES.

set(digests "")
foreach(file IN LISTS FILES)
  file(SHA256 "${file}" digest)
  string(APPEND digests "${digest}")
endforeach()
file(WRITE "${OUTPUT}"
  "[[gnu::used, gnu::retain]] static const char PluginDigest[] = \"${digests}\";\n")
