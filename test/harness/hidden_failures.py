"""Finds the shell constructs whose failure `set -e` does not notice.

Bash goes on after `a && b` with a failed `a`, and after any `! a`. It also turns
`-e` off inside whatever is tested: a condition, the left of `&&` or `||`, and
every function that these call. In all those places a failure shows only if its
status is the last one, and someone reads it. shfmt does the parsing.
"""

import json
import subprocess
from typing import Any, Iterator, NamedTuple

Node = dict[str, Any]


class Place(NamedTuple):
    errexit: bool  # Whether a plain command that fails here ends the shell.
    is_read: bool  # Whether the status left here reaches something that looks at it.


TESTED = Place(errexit=False, is_read=True)


def name_of(call: Node) -> str:
    words = call.get("Args", [])
    return str(words[0]["Parts"][0].get("Value", "")) if words else ""


def substitutions_in(node: Any) -> Iterator[Node]:
    """The outermost `$(...)` and `<(...)` in a command's own words."""
    if isinstance(node, list):
        for item in node:
            yield from substitutions_in(item)
    elif isinstance(node, dict):
        if node.get("Type") in ("CmdSubst", "ProcSubst"):
            yield node
        elif "Cmd" not in node:
            yield from substitutions_in(list(node.values()))


class Checker:
    """Checks a test's lines in order, since one may call what another defined."""

    def __init__(self, shfmt: str) -> None:
        self.shfmt = shfmt
        self.functions: dict[str, Node] = {}
        self.calling: set[str] = set()
        self.problems: list[str] = []

    def check(self, line: str) -> list[str]:
        """What could hide a failure in a line whose own status is checked."""
        source = line.encode(errors="surrogateescape")
        parsed = subprocess.run(
            [self.shfmt, "--language-dialect", "bash", "--to-json"], input=source, capture_output=True
        )
        if parsed.returncode != 0:
            return [f"not valid bash: {parsed.stderr.decode(errors='replace').strip()}"]

        def annotate(node: Node) -> Node:
            if "Cmd" in node:
                node["Text"] = source[node["Pos"]["Offset"] : node["End"]["Offset"]].decode(errors="replace")
            if node.get("Type") == "BinaryCmd":
                # The operators' numbers differ between versions of shfmt.
                node["Op"] = source[node["OpPos"]["Offset"] :][:2].decode(errors="replace")
            return node

        self.problems = []
        tree = json.loads(parsed.stdout, object_hook=annotate)
        self.sequence(tree.get("Stmts", []), Place(errexit=True, is_read=True))
        return list(dict.fromkeys(self.problems))

    def refuse(self, statement: Node, advice: str) -> None:
        self.problems.append(f"`{statement['Text'].rstrip(';')}` could fail unnoticed: {advice}")

    def sequence(self, statements: list[Node], place: Place) -> None:
        for statement in statements:
            self.statement(statement, place if statement is statements[-1] else place._replace(is_read=False))

    def statement(self, statement: Node, place: Place) -> None:
        command = statement.get("Cmd", {})
        self.words([command, statement.get("Redirs")], place)
        if statement.get("Background"):
            place = place._replace(is_read=True)  # By `wait PID`.
        if statement.get("Negated"):
            if not place.is_read:
                self.refuse(statement, "write `not` for `!`")
            place = TESTED

        kind = command.get("Type")
        if kind == "BinaryCmd":
            self.binary(statement, place)
        elif kind == "FuncDecl":
            self.definition(command, place)
        elif kind == "Block":
            self.sequence(command.get("Stmts", []), place)
        elif kind == "Subshell":
            self.sequence(command.get("Stmts", []), self.as_one_command(place))
        elif kind in ("ForClause", "WhileClause"):
            self.sequence(command.get("Cond", []), TESTED)
            self.sequence(command.get("Do", []), place._replace(is_read=False))
        elif kind == "IfClause":
            while command:
                self.sequence(command.get("Cond", []), TESTED)
                self.sequence(command.get("Then", []), place)
                command = command.get("Else", {})
        elif kind == "CaseClause":
            for item in command.get("Items", []):
                self.sequence(item.get("Stmts", []), place)
        elif "Stmt" in command:
            self.statement(command["Stmt"], place)
        else:
            self.simple(statement, place)

    @staticmethod
    def as_one_command(place: Place) -> Place:
        """The inside of a subshell or a function, whose status `-e` does see."""
        return place._replace(is_read=place.is_read or place.errexit)

    def words(self, words: Any, place: Place) -> None:
        # The harness's ERR trap notices a failure in these, where `-e` is on.
        for substitution in substitutions_in(words):
            self.sequence(substitution.get("Stmts", []), Place(place.errexit, is_read=not place.errexit))

    def binary(self, statement: Node, place: Place) -> None:
        command = statement["Cmd"]
        if command["Op"] not in ("&&", "||"):
            for side in (command["X"], command["Y"]):
                self.statement(side, self.as_one_command(place))
            return
        if command["Op"] == "&&" and not place.is_read:
            self.refuse(statement, "write `;` for `&&`, or add `|| exit 1`")
        self.statement(command["X"], TESTED)
        self.statement(command["Y"], place)

    def definition(self, command: Node, place: Place) -> None:
        # shfmt takes all of `{ ...; } && next` for the function's body.
        body, following = command["Body"], list[Node]()
        while body["Cmd"].get("Type") == "BinaryCmd":
            following.insert(0, body["Cmd"]["Y"])
            body = body["Cmd"]["X"]
        self.functions[command["Name"]["Value"]] = body
        for statement in following:
            self.statement(statement, place if statement is following[-1] else TESTED)
        if len(following) > 1 and not place.is_read:
            self.refuse(command["Body"], "write `;` for `&&`")

    def simple(self, statement: Node, place: Place) -> None:
        command = statement.get("Cmd", {})
        name = name_of(command) if command.get("Type") == "CallExpr" else ""
        arguments = [part.get("Value", "") for word in command.get("Args", [])[1:] for part in word.get("Parts", [])]
        if name == "wait" and not arguments:
            self.refuse(statement, "it drops the jobs' statuses, so wait for each by its pid")
        elif name == "set" and any(word.startswith("+") and word != "+x" for word in arguments):
            self.refuse(statement, "leave the shell's options on, and allow one failure with `|| true`")
        elif not (place.errexit or place.is_read or name in ("exit", "return", "break", "continue", "true", ":")):
            self.refuse(statement, "`-e` is off inside what is tested, so put it on a line of its own or use `&&`")
        elif name in self.functions and name not in self.calling:
            self.calling.add(name)
            self.statement(self.functions[name], self.as_one_command(place))
            self.calling.remove(name)
