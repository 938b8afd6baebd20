"""A lit format in which any command that fails, fails its test.

lit's own joins the RUN lines with `&&`, where bash ignores `set -e`, so only the
last command of a loop or a function counts. This one runs each line on its own
under `set -e`, and refuses the lines that could still hide a failure.
"""

import re
import shlex
from pathlib import Path
from typing import Any

import lit.formats
import lit.Test
import lit.TestRunner
import lit.util

from hidden_failures import Checker

# A failure in `$(...)` or `<(...)` ends only that subshell, so it leaves a mark.
PROLOGUE = """\
set -o errexit -o errtrace -o pipefail
shopt -s inherit_errexit
trap 'echo "status $? from: $BASH_COMMAND" >> '{marks} ERR
"""

# `eval` makes the line one command, so that `-e` sees the status of `a && b`.
LINE = """\
{{ set +x; }} 2> /dev/null
printf '%s\\n' {title} >&2
eval {command}
"""


def read_lines(test: Any) -> Any:
    """The RUN lines as (where, command), or lit's result for a test that is not to run."""
    parsed = lit.TestRunner.parseIntegratedTestScript(test)
    if isinstance(parsed, lit.Test.Result):
        return parsed
    folder, base = lit.TestRunner.getTempPaths(test)
    lines = lit.TestRunner.applySubstitutions(
        parsed,
        lit.TestRunner.getDefaultSubstitutions(test, folder, base),
        dict.fromkeys(test.config.available_features, True),
        recursion_limit=test.config.recursiveExpansionLimit,
    )
    matches = [re.fullmatch(lit.TestRunner.kPdbgRegex, line) for line in lines]
    return [(match[1], match[2].strip()) for match in matches if match]


def run_lines(test: Any, lit_config: Any, lines: list[tuple[str, str]]) -> Any:
    base = lit.TestRunner.getTempPaths(test)[1]
    script, marks = Path(f"{base}.script"), Path(f"{base}.failures")
    script.parent.mkdir(parents=True, exist_ok=True)
    marks.unlink(missing_ok=True)
    text = PROLOGUE.format(marks=shlex.quote(shlex.quote(str(marks))))
    for where, command in lines:
        text += LINE.format(title=shlex.quote(f"# {where}"), command=shlex.quote(f"set -x; {command}"))
    script.write_text(text, encoding="utf-8")

    try:
        out, err, status = lit.util.executeCommand(
            [lit_config.getBashPath(), str(script)],
            cwd=str(Path(test.getExecPath()).parent),
            env=test.config.environment,
            timeout=lit_config.maxIndividualTestTime,
        )
    except lit.util.ExecuteCommandTimeoutException as late:
        return lit.Test.Result(lit.Test.TIMEOUT, f"{late.out}\n{late.err}\n{late.msg}")
    failed = status != 0 or marks.exists()
    failures = marks.read_text(errors="replace") if marks.exists() else ""
    log = f"Standard output:\n{out}\nStandard error:\n{err}\n{failures}Exit code: {status}\n"
    return lit.Test.Result(lit.Test.FAIL if failed else lit.Test.PASS, log)


class StrictShellTest(lit.formats.ShTest):  # type: ignore[misc]  # lit has no annotations.
    def __init__(self, shfmt: str) -> None:
        super().__init__(execute_external=True)
        self.shfmt = shfmt

    def execute(self, test: Any, lit_config: Any) -> Any:
        if test.config.unsupported:
            return lit.Test.Result(lit.Test.UNSUPPORTED, "Test is unsupported")
        lines = read_lines(test)
        if isinstance(lines, lit.Test.Result):
            return lines
        checker = Checker(self.shfmt)
        problems = [f"{where}: {problem}\n" for where, command in lines for problem in checker.check(command)]
        if problems:
            return lit.Test.Result(lit.Test.UNRESOLVED, "".join(problems))
        if lit_config.noExecute:
            return lit.Test.Result(lit.Test.PASS)
        return run_lines(test, lit_config, lines)
