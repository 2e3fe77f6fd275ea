"""One rule for every scheduled start, of a cash game or a tournament: if it is missed by too much, it is called off."""

from datetime import datetime, timedelta

TOO_LATE = timedelta(minutes=30)
MISSED = "The room could not start it on time."


def is_missed(starts_at: datetime, now: datetime) -> bool:
    return now > starts_at + TOO_LATE
