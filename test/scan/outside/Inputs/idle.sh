# shellcheck shell=bash

# Starts a command that says when it is ready, and sets $pid.
start() {
  rm -f in out
  mkfifo in out
  "$@" <in >out &
  pid=$!
  exec 3>in
  read -r <out
}

finish() {
  exec 3>&-
  wait "$pid"
}

# Prints what a scan with these arguments says. It must exit with `status`.
scan() {
  local status=0
  "$MEMPROF" scan "${@:2}" 2>&1 || status=$?
  test "$status" = "$1"
}
