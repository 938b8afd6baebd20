"""Runs each program in a page, and looks for the block after it in its output.

usage: run_examples.py CC CXX PAGE
"""

import re
import subprocess
import sys
from pathlib import Path

cc, cxx, page = sys.argv[1:]
examples = re.findall(r"^```(c|cpp)\n(.*?)^```\n```\n(.*?)^```$", Path(page).read_text(), re.S | re.M)
for language, program, wanted in examples:
    source = Path(f"example.{language}")
    source.write_text(program)
    libraries = ["-lgtest", "-lgtest_main"] if "gtest" in program else []
    subprocess.run([cc if language == "c" else cxx, source, *libraries, "-o", "example"], check=True)
    output = subprocess.check_output(["./example"], text=True)
    assert output.endswith(wanted), f"{program}\nprinted\n{output}"
print(f"{len(examples)} examples")
