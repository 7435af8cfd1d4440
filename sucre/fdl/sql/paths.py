"""Dependency paths, ancestors and subtrees, as recursive queries."""

from typing import Any

import sqlalchemy as sa

from sucre.db import schema
from sucre.fdl.tree import MAX_ANCESTORS, MAX_PATH_STEPS


def _ancestors(word_id: Any, upwards: bool) -> Any:
    """The word and its ancestors, each with the number of steps and the path (`leg`) to it."""
    start = sa.select(
        word_id.label("id"), sa.literal(0).label("steps"), sa.cast("", sa.Text).label("leg")
    ).cte(recursive=True, nesting=True)
    word = schema.word.alias()
    label = sa.func.coalesce(word.c.deprel, "_")
    leg = start.c.leg + label + "↑" if upwards else sa.literal("↓") + label + start.c.leg
    step = sa.select(word.c.governor_id, start.c.steps + 1, leg).where(
        word.c.id == start.c.id, start.c.steps < MAX_PATH_STEPS
    )
    return start.union_all(step)


def path_query(first_id: Any, second_id: Any, labels: bool) -> Any:
    """The path through the words' lowest common ancestor: its `labels`, or else its length."""
    up, down = _ancestors(first_id, upwards=True), _ancestors(second_id, upwards=False)
    steps = up.c.steps + down.c.steps
    query = sa.select(up.c.leg + down.c.leg if labels else steps)
    return query.where(up.c.id == down.c.id, steps <= MAX_PATH_STEPS).order_by(steps).limit(1)


def relatives(word_id: Any, upwards: bool) -> Any:
    """The word and the words above or below it in its sentence: each `id` once, and its `steps`."""
    word, other = schema.word.alias(), schema.word.alias()
    columns = "id", "governor_id", "sentence_id"
    first = sa.select(*(word.c[name] for name in columns), sa.literal(0).label("steps"))
    start = first.where(word.c.id == word_id).correlate(None).cte(recursive=True, nesting=True)
    step = sa.select(*(other.c[name] for name in columns), start.c.steps + 1).where(
        other.c.id == start.c.governor_id if upwards else other.c.governor_id == start.c.id,
        other.c.sentence_id == start.c.sentence_id,
        start.c.steps < MAX_ANCESTORS,
    )
    reached = start.union_all(step)
    steps = sa.func.min(reached.c.steps).label("steps")  # a cycle reaches a word many times
    return sa.select(reached.c.id, steps).group_by(reached.c.id).subquery()
