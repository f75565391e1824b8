import os
import subprocess
import sys

import pytest

SCRIPT = """
import multiprocessing
import likelier as lk

def rows():
    return len(lk.read_table("table.csv"))

def describe():
    return str(behaviour)

def ask():
    return behaviour.per, network.query("a"), network.ask("a").to_dict()["marginals"]

def attempt(method, *jobs):
    with multiprocessing.get_context(method).Pool(1) as pool:
        for job in jobs:
            try:
                print(pool.apply_async(job).get(120))
            except lk.LikelierError as error:
                print(error)

if __name__ == "__main__":
    from likelier.traffic import measure_traffic

    behaviour = measure_traffic("table.csv", load=False).behaviour
    network = lk.Network().add("a", ["x", "y"], [0.25, 0.75])
    attempt("spawn", rows)
    attempt("fork", rows, describe, ask)
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system cannot fork")
def test_a_forked_worker_fails_with_the_remedy_where_it_would_hang(tmp_path):
    (tmp_path / "table.csv").write_text("time,queue\n2024-03-01 09:15,a\n2024-03-01 11:40,b\n")
    (tmp_path / "script.py").write_text(SCRIPT)
    said = subprocess.check_output([sys.executable, "script.py"], cwd=tmp_path, text=True)
    spawned, reading, describing, asking = said.splitlines()
    assert spawned == "2"
    assert 'get_context("spawn")' in reading
    assert describing == reading
    assert asking == str(("group", shares := {"x": 0.25, "y": 0.75}, {"a": shares}))
