# usage: on-overlay.sh MEMPROF
# The part of containers.test that runs with an overlay mounted.
# shellcheck shell=bash

memprof=$1
watch() {
  echo "$("$memprof" top view/p.mprof -i 1ms -c 3 --json | wc -l) readings"
}

mount -t overlay overlay -o lowerdir=lower,upperdir=profiles,workdir=work view
./prog wait <input >output &
exec 7>input
read -r _ <output
./prog
watch
kill -KILL $!
wait $! || true
watch
./prog
