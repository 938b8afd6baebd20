"""Configures lit. RUN lines are bash; docs/building.md lists the substitutions."""

import os
import sys

source, build, llvm = config.memprof_source, config.memprof_build, config.llvm_bin

sys.dont_write_bytecode = True
sys.path.insert(0, f"{source}/test/harness")
from strict_shell import StrictShellTest

config.name = "MemProf"
config.test_format = StrictShellTest(config.shfmt)
config.suffixes = [".c", ".cpp", ".ll", ".test"]
config.excludes = ["Inputs", "fuzz", "unit"]
config.test_source_root = f"{source}/test"
config.test_exec_root = f"{build}/test"

# FileCheck, not, split-file and lld come from the LLVM that the plugin is for.
config.environment["PATH"] = os.pathsep.join([llvm, config.environment["PATH"]])
config.environment["PYTHONDONTWRITEBYTECODE"] = "1"
config.environment["LC_ALL"] = "C.UTF-8"

config.available_features |= {f"llvm-{config.llvm_major}", os.uname().machine}
if os.path.isdir(f"{llvm}/../include/c++/v1"):
    config.available_features.add("libcxx")

expect = f"{sys.executable} -S {source}/test/expect.py {build}/bin/memprof"
profile_test = (
    "profile_test() { rm -rf %t.profiles && mkdir %t.profiles"
    ' && case %s in *.c) %cc %s "$@" -o %t ;; *) %cxx %s "$@" -o %t ;; esac'
    " && MEMPROF_OUTPUT=%t.profiles/%''p.mprof %t"  # The quotes hide %p from lit.
    " && %expect %s %t.profiles; } && profile_test"
)

fresh_folder = (
    "cd / && rm -rf %t.dir && mkdir -p %t.dir/profiles && cd %t.dir"
    " && export MEMPROF_OUTPUT=profiles/%''p.mprof"
)

# lit applies these in order, so one may use those below it.
config.substitutions += [
    ("%profile_test", profile_test),
    ("%fresh_folder", fresh_folder),
    ("%expect", expect),
    ("%run", "env MEMPROF_OUTPUT=%t.mprof"),
    ("%cc", f"{build}/bin/memprof-cc"),
    ("%cxx", f"{build}/bin/memprof-c++"),
    ("%plain_cc", f"{llvm}/clang"),
    ("%plain_cxx", f"{llvm}/clang++"),
    ("%opt", f"{llvm}/opt"),
    ("%plugin", f"{build}/lib/MemProf.so"),
    ("%lib", f"{build}/lib"),
    ("%include", f"{source}/include"),
    ("%memprof", f"{build}/bin/memprof"),
    ("%lit", f"{sys.executable} {config.lit}"),
    ("%shfmt", config.shfmt),
    ("%python", sys.executable),
    ("%build", build),
    ("%checkout", source),
    ("%version", config.memprof_version),
    ("%llvm_major", config.llvm_major),
]
