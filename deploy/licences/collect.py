"""Prints the licences and notices of every crate that is linked into the programs.

Usage: collect.py TARGET [PACKAGE]...   Without a package, it is for the whole workspace.

A crate gives its licence files, at any depth, and each copyright comment in its sources, which is
where bundled C, C++ and shaders keep theirs. The texts beside this file stand in for those that a
crate leaves out.
"""

import io
import json
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

# As `cargo metadata` gives it.
Crate = dict[str, Any]

HERE = Path(__file__).parent
# In the order in which one is taken from a crate that offers a choice.
STANDARD = ["Apache-2.0", "MIT", "BSL-1.0", "CC0-1.0"]
# What a crate holds of other people's, without their licence.
BORROWED = {
    "accesskit": ("BSD-3-Clause", "Parts of Chromium: Copyright 2018, 2021 The Chromium Authors."),
    "bevy_text": (
        "OFL-1.1",
        "Fira Mono: Digitized data copyright 2012-2015, The Mozilla Foundation and Telefonica S.A.",
    ),
    "rerecast": ("Zlib", "A port of Recast: Copyright (c) Mikko Mononen memon@inside.org"),
    "sctk-adwaita": (
        "OFL-1.1",
        "Cantarell: Copyright (c) 2009-2011, Understanding Limited; 2010-2011, Jakub Steiner.",
    ),
}
NOT_LINKED = {".github", "benches", "demo", "doc", "docs", "examples", "test", "tests"}
SOURCES = {".rs", ".c", ".cc", ".cpp", ".h", ".m", ".S", ".wgsl", ".xml"}
LICENCE_NAME = re.compile(
    r"(un)?licen[cs]e|copying|copyright|notice|authors|patents", re.IGNORECASE
)
COMMENT = re.compile(
    r"(?:^[ \t]*//.*\n)+|^[ \t]*/\*(?s:.*?)\*/|<copyright>(?s:.*?)</copyright>", re.MULTILINE
)
COPYRIGHT = re.compile(r"copyright:? +(\(c\)|©|\d{4})|FileCopyrightText", re.IGNORECASE)


def cargo(*arguments: str) -> str:
    return subprocess.check_output(["cargo", *arguments, "--locked"], cwd=HERE, encoding="utf-8")


def linked_crates(target: str, packages: tuple[str, ...]) -> list[Crate]:
    chosen = [f"--package={name}" for name in packages] or ["--workspace"]
    tree = cargo(
        "tree", *chosen, f"--target={target}", "--edges=normal,no-proc-macro", "--prefix=none"
    )
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    crates = json.loads(cargo("metadata", "--format-version=1"))["packages"]
    return [
        crate
        for crate in crates
        if crate["source"] and (crate["name"], "v" + crate["version"]) in linked
    ]


def read(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace")


def notices(crate: Crate) -> Iterator[tuple[str, str]]:
    """Yields where each text is from, and the text."""
    name, folder = crate["name"], Path(crate["manifest_path"]).parent
    has_licence = False
    for path in sorted(path for path in folder.rglob("*") if path.is_file()):
        inner = path.relative_to(folder)
        if NOT_LINKED.intersection(inner.parts):
            continue
        if path.suffix in SOURCES:
            source = read(path)
            comments = COMMENT.findall(source) if "copyright" in source.lower() else []
            yield from ((inner.as_posix(), text) for text in comments if COPYRIGHT.search(text))
        elif any(map(LICENCE_NAME.match, inner.parts)):
            has_licence |= path.parent == folder and not path.name.startswith(("AUTHORS", "NOTICE"))
            yield inner.as_posix(), read(path)
        elif path.suffix in (".otf", ".ttf") and name not in BORROWED:
            sys.exit(f"{name} has the font {inner}: add its notice to BORROWED in {__file__}")
    if not has_licence:
        offer = crate["license"] or ""
        taken = [licence for licence in STANDARD if licence in offer and " AND " not in offer]
        if not taken:
            sys.exit(f"{name} has no licence file, and {HERE} has no text for {offer!r}")
        yield (
            "Its authors",
            "Copyright (c) " + (", ".join(crate["authors"]) or f"the authors of {name}"),
        )
        yield taken[0], read(HERE / f"{taken[0]}.txt")
    if name in BORROWED:
        licence, notice = BORROWED[name]
        yield licence, notice + "\n\n" + read(HERE / f"{licence}.txt")


def main(target: str, *packages: str) -> None:
    assert isinstance(sys.stdout, io.TextIOWrapper)
    sys.stdout.reconfigure(encoding="utf-8")
    print(f"Holdover for {target} contains these crates, unchanged.")
    print("The source of each is at its address, under the licence that follows its name.")
    first_seen = {}
    for crate in linked_crates(target, packages):
        name, version, own = crate["name"], crate["version"], set()
        print(f"\n{'=' * 100}\n{name} {version}: {crate['license']}")
        print(f"https://crates.io/crates/{name}/{version}")
        for origin, text in notices(crate):
            words = " ".join(text.split())
            if words not in first_seen:
                first_seen[words] = f"{name} {version}, {origin}"
                print(f"\n--- {origin}\n\n{text.rstrip()}")
            elif words not in own:
                print(f"\n--- {origin}: the same text as {first_seen[words]}")
            own.add(words)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(*sys.argv[1:])
