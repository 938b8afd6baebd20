"""Makes a large source from a small one: repeat.py COUNT TEMPLATE OUTPUT.

Each `@[text]@` becomes COUNT copies of the text. In copy number n, counted from
one, `$` stands for n and `^` for n - 1. Outside, `@N` stands for COUNT.
"""

import re
import sys
from pathlib import Path

count = int(sys.argv[1])


def repeat(match: re.Match[str]) -> str:
    return "".join(
        match[1].replace("$", str(n + 1)).replace("^", str(n)) for n in range(count)
    )


template = Path(sys.argv[2]).read_text().replace("@N", str(count))
Path(sys.argv[3]).write_text(re.sub(r"@\[(.*?)\]@", repeat, template, flags=re.S))
