# shellcheck shell=bash
# For tests of `memprof run`, in a fresh folder. They set `memprof` and `expect`.

# Expects a status of `memprof run`, with no earlier profile about. Its notes go
# to `log`.
run_to() {
  local status=0
  rm -f profiles/*
  "${memprof:?}" run --report /dev/null "${@:2}" 2>log || status=$?
  cat log >&2
  test "$status" = "$1"
}

run() { run_to 0 "$@"; }

# Checks each argument as a HELD line.
held() {
  printf '# HELD: %s\n' "$@" >held.txt
  "${expect[@]:?}" held.txt profiles
}

# Prints the name and the warnings of each scan, one scan a line.
scans() {
  local file
  for file in profiles/*; do
    "$memprof" export --format json "$file" | "${expect[0]}" -c '
import json, sys
for scan in json.load(sys.stdin)["scans"]:
    print(scan["name"], *scan["warnings"], sep=": ")'
  done
}
