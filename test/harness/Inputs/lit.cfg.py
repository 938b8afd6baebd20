"""A suite of the `.case` files in the folder that holds a copy of this file."""

import sys

sys.path.insert(0, lit_config.params["harness"])
from strict_shell import StrictShellTest

config.name = "cases"
config.test_format = StrictShellTest(lit_config.params["shfmt"])
config.suffixes = [".case"]
config.environment["PYTHONDONTWRITEBYTECODE"] = "1"
