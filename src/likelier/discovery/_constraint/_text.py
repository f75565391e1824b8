"""Notes on the tests of independence."""

from likelier.core import counted, option, sentence


@sentence
def labels_pooled(columns: int, most: int) -> str:
    return (
        f"In {counted(columns, 'column')} of over {most} labels, the tests took the rarest labels "
        "for one."
    )


@sentence
def tests_cut_short(edges: int) -> str:
    return (
        f"For {counted(edges, 'edge')}, there were too many sets of columns to test them all. "
        f"With {option('depth')}, every set up to that size is tested."
    )
