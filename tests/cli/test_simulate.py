import polars as pl
from polars.testing import assert_frame_equal

import likelier as lk


def test_the_command_writes_the_log_and_the_truth(likelier, tmp_path):
    log, truth = tmp_path / "log.parquet", tmp_path / "truth.csv"
    answer = likelier(
        "simulate", "--days", 3, "--n-groups", 8, "--out", log, "--truth", truth, "--json"
    )
    assert len(answer.json["groups"]) == len(pl.read_csv(truth)) == 8
    assert_frame_equal(pl.read_parquet(log), lk.simulate(days=3, n_groups=8).log)
