"""What the classifiers' benchmarks share: the labelled tables, the rivals and cross-validation."""

import numpy as np
import polars as pl
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

from likelier.tables import load_table

from ._measure import DATA


def labelled_tables():
    """Yield each table's name, columns, classes and given folds."""
    for path in sorted((DATA / "tables").glob("*.folds.txt")):
        name = path.name.removesuffix(".folds.txt")
        frame = load_table(path.with_name(f"{name}.csv")).frame
        yield name, frame.drop("class"), frame["class"].to_numpy(), np.loadtxt(path, dtype=int)


def forest(X):
    """Return scikit-learn's default random forest, behind one-hot coding of X's categories."""
    categories = [name for name, dtype in X.schema.items() if dtype == pl.String]
    coder = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    columns = make_column_transformer((coder, categories), remainder="passthrough")
    return make_pipeline(columns, RandomForestClassifier(random_state=0))


def cross_validate(learner, X, y, folds):
    """Return the pooled out-of-fold error and log-loss."""
    classes, truth = np.unique(y, return_inverse=True)
    chances = np.zeros((len(y), len(classes)))
    for fold in np.unique(folds):
        test = folds == fold
        model = learner.fit(X.filter(~test), y[~test])
        cells = np.ix_(test, np.searchsorted(classes, model.classes_))
        chances[cells] = model.predict_proba(X.filter(test))
    given = np.maximum(chances[np.arange(len(y)), truth], 1e-15)
    return np.mean(chances.argmax(axis=1) != truth), -np.log(given).mean()
