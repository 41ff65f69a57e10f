"""Prints the microseconds of one query for Cunning, faiss and scikit-learn.

The arguments are the count of cases, and each feature's range times its weight.
"""

import importlib
import sys
import time
from collections.abc import Callable, Sequence
from typing import Any

QUERIES = 500
ROUNDS = 5


def microseconds(search: Callable[[Any], object], queries: Sequence[Any]) -> float:
    rounds = []
    for _ in range(ROUNDS):
        start = time.perf_counter()
        for query in queries:
            search(query)
        rounds.append((time.perf_counter() - start) * 1e6 / len(queries))
    return sorted(rounds)[ROUNDS // 2]


def main() -> None:
    cunning, numpy, faiss, neighbors = map(importlib.import_module, ["cunning", "numpy", "faiss", "sklearn.neighbors"])
    faiss.omp_set_num_threads(1)
    size, spans = int(sys.argv[1]), [float(span) for span in sys.argv[2].split(",")]
    points = (numpy.random.default_rng(1).random((size + QUERIES, len(spans))) * spans).astype("float32")
    cases, queries = points[:size], points[size:]

    features = {f"f{index}": (0.0, span, 1.0) for index, span in enumerate(spans)}
    base = cunning.CaseBase(features, [(case, "") for case in cases.tolist()])
    flat = faiss.IndexFlat(len(spans), faiss.METRIC_L1)
    flat.add(cases)
    tree = neighbors.KDTree(cases, metric="manhattan")

    ours = [base.retrieve(query).distance for query in queries.tolist()]
    assert numpy.allclose(ours, flat.search(queries, 1)[0][:, 0], rtol=1e-4)
    # Each gets its queries in the form that it takes quickest.
    rows = [query[None] for query in queries]
    print(
        microseconds(base.retrieve, queries.tolist()),
        microseconds(lambda row: flat.search(row, 1), rows),
        microseconds(tree.query, rows),
    )


main()
