"""Write the API reference with pdoc: python -m tests.reference FOLDER"""

import sys
from pathlib import Path

import pdoc

from tests.public import is_built_by_users, public_members

MODULES = ["likelier", str(Path(__file__).parents[1] / "docs" / "results.py")]


def show_public_members(kind):
    """Left alone, pdoc shows internal members, and omits those inherited from a private base."""
    names = {name for name, *_ in public_members(kind.obj)}
    names |= {"__init__"} if is_built_by_users(kind.obj) else set()
    kind.members = {name: member for name, member in kind.members.items() if name in names}
    kind.own_members, kind.inherited_members, kind.bases = list(kind.members.values()), {}, []


def write(folder):
    for name in pdoc.extract.walk_specs(MODULES):
        for member in pdoc.doc.Module.from_name(name).members.values():
            if member.kind == "class" and not issubclass(member.obj, Exception):
                show_public_members(member)
    pdoc.render.configure(docformat="google", show_source=False)
    pdoc.pdoc(*MODULES, output_directory=Path(folder))


if __name__ == "__main__":
    write(sys.argv[1])
