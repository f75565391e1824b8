"""Classifiers: error and log-loss.

Each cell is the pooled out-of-fold error and log-loss (in nats, with probabilities floored at
1e-15). The twelve labelled tables come with their ten folds, and with the peers' results on
those folds. The other tables have five stratified folds, and scikit-learn's default forest is run
beside ours: three ship with scikit-learn, and the rest are the first 3,000 rows of samples from
reference networks, predicting the named variable.
"""

import numpy as np
import polars as pl
from sklearn import datasets

import likelier as lk
from likelier.tables import load_table

from ._classifiers import cross_validate, forest, labelled_tables
from ._measure import DATA, table

PEERS = {
    "weka_nb_D": "Weka's binned naive Bayes",
    "weka_tan": "Weka's TAN",
    "sk_logreg": "Logistic",
    "sk_rf": "Forest",
}
SAMPLES = {"alarm": "CO", "child": "Disease", "hepar2": "Cirrhosis", "insurance": "Accident"}


def other_tables():
    for name in ("breast_cancer", "digits", "wine"):
        X, y = getattr(datasets, f"load_{name}")(return_X_y=True)
        yield name, pl.DataFrame(X), y
    for name, target in SAMPLES.items():
        frame = load_table(DATA / "structure" / f"{name}-5000.csv.gz").frame.head(3000)
        yield f"{name}: {target}", frame.drop(target), frame[target].to_numpy()


def stratified_folds(y, count=5):
    shuffled = np.random.default_rng(0).permutation(len(y))
    return np.argsort(shuffled[np.argsort(y[shuffled], kind="stable")]) % count


def report(header, scores, *more):
    scores = scores | {"**Mean**": np.mean(list(scores.values()), axis=0)}
    rows = [[name, *(f"{e:.1%} / {loss:.3f}" for e, loss in row)] for name, row in scores.items()]
    print(
        table(["Table", "`BayesClassifier`", "`NaiveBayes`", *header], [*rows, *more]), end="\n\n"
    )


def main():
    ours, peers = (lk.BayesClassifier(), lk.NaiveBayes()), pl.read_csv(DATA / "tables/peers.csv")
    scores = {
        name: [
            *(cross_validate(learner, X, y, folds) for learner in ours),
            *(peers.filter(table=name, peer=p).select("error", "log_loss").row(0) for p in PEERS),
        ]
        for name, X, y, folds in labelled_tables()
    }
    targets = ["**Target**", "at most 9.3% / 0.255", "under 11.6% / 0.480", *[""] * len(PEERS)]
    report(PEERS.values(), scores, targets)
    scores = {
        name: [cross_validate(each, X, y, stratified_folds(y)) for each in (*ours, forest(X))]
        for name, X, y in other_tables()
    }
    report(["Forest"], scores)


if __name__ == "__main__":
    main()
