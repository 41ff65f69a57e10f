"""Times faiss and scikit-learn on the cases, queries and time that retrieval.rs sends as JSON."""

import importlib
import json
import sys
import time
from collections.abc import Callable
from typing import Any


def microseconds(search: Callable[[Any], object], queries: Any) -> float:
    """The best of three rounds, for one query."""
    rounds = []
    for _ in range(3):
        start = time.perf_counter()
        for query in queries:
            search(query[None])
        rounds.append((time.perf_counter() - start) * 1e6 / len(queries))
    return min(rounds)


def main() -> None:
    cases, queries, ours = json.load(sys.stdin)
    try:
        numpy, faiss, neighbors = map(importlib.import_module, ["numpy", "faiss", "sklearn.neighbors"])
    except ImportError:
        print("  for the peers: pip install faiss-cpu scikit-learn")
        return
    cases, queries = numpy.array(cases, "float32"), numpy.array(queries[:500], "float32")
    flat = faiss.IndexFlat(cases.shape[1], faiss.METRIC_L1)
    flat.add(cases)
    tree = neighbors.KDTree(cases, metric="manhattan")
    peers: dict[str, Callable[[Any], object]] = {"faiss": lambda query: flat.search(query, 1), "KDTree": tree.query}
    for name, search in peers.items():
        theirs = microseconds(search, queries)
        print(f"  {name}: {theirs:.1f} µs, {theirs / ours:.0f}x")


main()
