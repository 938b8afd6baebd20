# What utils/demo, utils/check, utils/lint and .ci/run share: installing the
# packages of utils/packages.txt, and configuring a build tree.
# shellcheck shell=bash

checkout=$(cd "$(dirname "$(realpath "${BASH_SOURCE[0]}")")/.." && pwd)
supported_llvms=(22 21 20 19)

say() { printf '%s: %s\n' "${0##*/}" "$*" >&2; }

die() {
  say "$@"
  exit 2
}

# Prints the comment that the running script starts with.
usage() { sed -n '2,/^[^#]/s/^# \?//p' "$0"; }

has_apt() { command -v apt-get >/dev/null && command -v dpkg-query >/dev/null; }

is_installed() {
  dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null |
    grep -qx installed
}

as_root() {
  if ((EUID == 0)); then
    "$@" >&2
  elif command -v sudo >/dev/null; then
    sudo "$@" >&2
  else
    die "there is no sudo; as root, run: $*"
  fi
}

# The last two keep a package's service from starting, under either init.
run_apt() {
  as_root env DEBIAN_FRONTEND=noninteractive RUNLEVEL=1 SYSTEMD_OFFLINE=1 \
    apt-get -qq "$@"
}

# A failed update is not fatal: one dead source rarely holds what we need.
update_package_lists() {
  [[ ${lists_are_fresh-} ]] || run_apt update || true
  lists_are_fresh=yes
}

# Sets llvm to the newest version that is installed, or else that apt offers.
# Without apt it stays empty, and CMake chooses.
choose_llvm() {
  llvm=
  has_apt || return 0
  for llvm in "${supported_llvms[@]}"; do
    if is_installed "llvm-$llvm-dev"; then return; fi
  done
  say "no supported LLVM is installed; asking apt for one"
  update_package_lists
  for llvm in "${supported_llvms[@]}"; do
    if apt-cache show "llvm-$llvm-dev" &>/dev/null; then return; fi
  done
  die "apt offers none of LLVM ${supported_llvms[*]}; add a source that does"
}

# usage: list_packages JOB...
list_packages() {
  local job
  for job; do
    sed -n "s/^$job  *//p" "$checkout/utils/packages.txt"
  done | sed "s/N/${llvm:-${supported_llvms[0]}}/g" | xargs -n 1 | sort -u
}

# usage: confirm_removals PACKAGE...
# Says what installing the packages would remove, and asks if someone can answer.
confirm_removals() {
  local removed answer
  removed=$(apt-get --simulate install --no-install-recommends "$@" 2>/dev/null |
    sed -n 's/^Remv \([^ ]*\).*/\1/p' | xargs) || return 0
  [[ $removed ]] || return 0
  say "that removes $removed"
  [[ -t 0 ]] || return 0
  read -r -p "Go on? [y/N] " answer
  [[ $answer == [yY]* ]] || die "nothing was installed"
}

# usage: install_packages JOB...
install_packages() {
  local wanted package missing=()
  mapfile -t wanted < <(list_packages "$@")
  if ! has_apt; then
    say "this is not Debian, so nothing is installed for you. You need LLVM" \
      "and Clang (one of ${supported_llvms[*]}) with their headers, and" \
      "your system's packages for: ${wanted[*]}"
    return
  fi
  for package in "${wanted[@]}"; do
    is_installed "$package" || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  say "installing ${missing[*]}"
  update_package_lists
  confirm_removals "${missing[@]}"
  run_apt install --yes --no-install-recommends "${missing[@]}"
  # Its service would listen on every interface. The tests start their own.
  if [[ " ${missing[*]} " == *" prometheus "* ]]; then
    as_root invoke-rc.d prometheus stop
    as_root update-rc.d prometheus disable
  fi
}

# usage: configure FOLDER [CMAKE-OPTION...]
# A tree that exists keeps its generator and its LLVM.
configure() {
  local folder=$1 options=("${@:2}")
  if [[ ! -e $folder/CMakeCache.txt ]]; then
    if command -v ninja >/dev/null; then options+=(-G Ninja); fi
    if [[ -d /usr/lib/llvm-$llvm ]]; then
      options+=("-DLLVM_DIR=/usr/lib/llvm-$llvm/lib/cmake/llvm")
    fi
  fi
  cmake -S "$checkout" -B "$folder" --log-level=WARNING "${options[@]}" >&2
}

# usage: build FOLDER [CMAKE-BUILD-OPTION...]
build() {
  cmake --build "$1" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" \
    "${@:2}" >&2
}

# usage: refuse_skips JUNIT-FILE [TEST...]
# Fails if CTest's results have a test that did not run, other than those named.
refuse_skips() {
  local skipped name unexpected=()
  skipped=$(sed -nE \
    's/.*<testcase name="([^"]*)".* status="(notrun|disabled)".*/\1/p' "$1") ||
    die "cannot read the tests' results"
  for name in $skipped; do
    [[ " ${*:2} " == *" $name "* ]] || unexpected+=("$name")
  done
  ((${#unexpected[@]} == 0)) || die "skipped unexpectedly: ${unexpected[*]}"
}
