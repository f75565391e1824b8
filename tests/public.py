"""List what is public: names with their arguments and members, flags, and JSON keys."""

import contextlib
import dataclasses
import inspect
import io
import json
import re
import tempfile
import typing
from functools import cached_property

import numpy as np
import polars as pl

import likelier as lk
from likelier.cli._main import COMMANDS, build_app, main

# Members that one package offers to another, and not to users.
INTERNAL = {
    *("summary", "blocks", "row", "playground", "to_state", "from_state", "of"),
    *("Forecast.fit", "Forecast.continued", "Reading.has", "Variable.code", "Variable.find"),
    *("Variable.counts", "Variable.confidence", "SumForecast.scaled"),
}
RUNS = [
    "simulate --days 7 --n-groups 8 --out log.tsv",
    "study log.tsv --growth 20%",
    "calls log.tsv",
    "behaviour log.tsv",
    "explore table.csv --target kind",
    "graph table.csv --save network.json",
    "query network.json kind",
    "effect table.csv --treatment kind --outcome size --randomised",
    "cluster table.csv",
    "classify table.csv --target kind --save model.json",
    "regress table.csv --target size",
    "predict model.json table.csv",
    "forecast log.csv --every 1h",
    "interval 12 40",
    "erlang --calls 100 --interval 30m --handle-time 180 --service 80%/20s",
    "compare table.csv --truth kind --predictions old,new",
]


def is_ours(thing):
    return str(getattr(thing, "__module__", "")).startswith("likelier")


def classes_in(hint):
    if inspect.isclass(hint) and is_ours(hint):
        yield hint
    for part in typing.get_args(hint):
        yield from classes_in(part)


def arguments(name, function):
    for at, (key, one) in enumerate(inspect.signature(function).parameters.items()):
        if key not in ("self", "cls"):
            yield f"{name}({'' if one.kind >= one.KEYWORD_ONLY else f'{at}:'}{key})"


def members(kind):
    """Yield each public member's name, its function if it has one, and the type that it gives."""
    for field in dataclasses.fields(kind) if dataclasses.is_dataclass(kind) else ():
        yield field.name, None, field.type
    for name, member in inspect.getmembers(kind):
        getter = (
            member.func if isinstance(member, cached_property) else getattr(member, "fget", None)
        )
        if is_ours(function := getter or member) and inspect.isroutine(function):
            yield name, None if getter else member, function.__annotations__.get("return")


def exports():
    spaces = {"lk": lk, "lk.evaluation": lk.evaluation, "lk.hypotheses": lk.hypotheses}
    for prefix, space in spaces.items():
        yield from ((f"{prefix}.{name}", getattr(space, name)) for name in space.__all__)


def public_members(kind):
    for name, method, gives in members(kind):
        if not name.startswith("_") and not INTERNAL & {name, f"{kind.__name__}.{name}"}:
            yield name, method, gives


def classes():
    """List the classes that are exported, or that can be reached from what is."""
    waiting, found = [], []
    for _, thing in exports():
        if inspect.isfunction(thing):
            waiting += classes_in(thing.__annotations__.get("return"))
        elif inspect.isclass(thing) and not issubclass(thing, Exception):
            waiting.append(thing)
    for kind in waiting:
        if kind not in found:
            found.append(kind)
            waiting += (inner for *_, gives in public_members(kind) for inner in classes_in(gives))
    return found


def is_built_by_users(kind):
    exported = any(thing is kind for _, thing in exports())
    return exported and (not hasattr(kind, "notes") or kind is lk.hypotheses.Space)


def names():
    kinds = classes()
    for name, thing in exports():
        yield name
        if (thing in kinds and is_built_by_users(thing)) or inspect.isfunction(thing):
            yield from arguments(name, thing)
    for kind in kinds:
        for name, method, _ in public_members(kind):
            yield f"{kind.__name__}.{name}"
            yield from arguments(f"{kind.__name__}.{name}", method) if method else ()


def flags():
    app = build_app()
    for command in COMMANDS:
        yield from (f"{command} {name}" for name in re.findall(r"--[\w-]+", app.help_epilogue))
        for argument in app[command].assemble_argument_collection(
            default_parameter=app.default_parameter
        ):
            if argument.show:
                yield from (f"{command} {name}" for name in argument.names if name.startswith("-"))


def json_keys():
    rng = np.random.default_rng(0)
    kind = rng.choice(["a", "b"], 200)
    table = {
        "kind": kind,
        "size": rng.normal(4 * (kind == "a")),
        "old": np.sort(kind),
        "new": kind[::-1],
    }
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        pl.DataFrame(table).write_csv("table.csv")
        lk.simulate(days=7, n_groups=8).calls.select("start").write_csv("log.csv")
        for command, *words in map(str.split, RUNS):
            with contextlib.redirect_stdout(io.StringIO()) as printed:
                assert main([command, *words, "--json"]) == 0
            for key, part in json.loads(printed.getvalue()).items():
                yield f"{command} .{key}"
                if command in ("study", "explore") and isinstance(part, dict):
                    yield from (f"{command} .{key}.{inner}" for inner in part)


def surface():
    return sorted({*names(), *flags(), *json_keys()})


if __name__ == "__main__":
    print("\n".join(surface()))
