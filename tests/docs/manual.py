"""Reads the manual's code blocks, and makes C++ of them: manual.py OUTPUT_FOLDER

A fence says what its block is:

    cpp                    statements; those of one page run in order, in one scope
    cpp definitions        types and functions, at namespace scope
    cpp program            a whole program (the README's)
    output                 what the cpp block before it prints
    output EXAMPLE [ARG]   what that example prints; a first line of "..." stands for any lines
"""

import re
import sys
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
FENCE = re.compile(r"^ *```(.*)\n((?:.*\n)*?) *```$", re.MULTILINE)
END_OF_SNIPPET = "\f"


@dataclass(frozen=True)
class Block:
    page: Path
    line: int
    fence: tuple[str, ...]
    text: str

    @property
    def place(self) -> str:
        return f"{self.page.relative_to(ROOT)}:{self.line}"

    @property
    def source(self) -> str:
        """The code, marked so that a compiler's messages point at the page."""
        return f'#line {self.line} "{self.page.as_posix()}"\n{self.text}'


def blocks(page: Path) -> list[Block]:
    text = page.read_text(encoding="utf-8")
    return [
        Block(page, text.count("\n", 0, found.start(2)) + 1, tuple(found[1].split()), found[2])
        for found in FENCE.finditer(text)
    ]


def fenced(*fence: str) -> list[Block]:
    return [block for page in PAGES for block in blocks(page) if block.fence == fence]


def snippets_source() -> str:
    """A namespace for each page, and run_snippets() to run them all."""
    definitions, statements = fenced("cpp", "definitions"), fenced("cpp")
    source = calls = ""
    for number, page in enumerate(PAGES):
        source += f"namespace page_{number} {{\n"
        source += "".join(block.source for block in definitions if block.page == page)
        source += "void run() {\n"
        source += "".join(block.source + "end_snippet();\n" for block in statements if block.page == page)
        source += "}\n}\n"
        calls += f"page_{number}::run();\n"
    return f"{source}void run_snippets() {{\n{calls}}}\n"


def write_if_changed(path: Path, text: str) -> None:
    if not path.exists() or path.read_text(encoding="utf-8") != text:
        path.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    (program,) = fenced("cpp", "program")
    write_if_changed(folder / "program.inc", program.source)
    write_if_changed(folder / "snippets.inc", snippets_source())
