"""Cunning's games as environments, its five decision engines, and its tournaments."""

from ._environments import env, parallel_env, vector_env
from ._native import (
    CaseBase,
    Centres,
    Chart,
    ChartAgent,
    Chooser,
    Error,
    Plans,
    PlansAgent,
    Recall,
    Ticket,
    Weights,
    games,
)
from ._tournament import Brain, tournament

__all__ = [
    "Brain",
    "CaseBase",
    "Centres",
    "Chart",
    "ChartAgent",
    "Chooser",
    "Error",
    "Plans",
    "PlansAgent",
    "Recall",
    "Ticket",
    "Weights",
    "env",
    "games",
    "parallel_env",
    "tournament",
    "vector_env",
]
