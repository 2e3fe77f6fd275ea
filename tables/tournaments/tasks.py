"""The director's tasks. Each may be late, lost or doubled: what is due is read from the database every time."""

from celery import shared_task

from .directing import director


@shared_task
def pay() -> None:
    director.pay_due()


@shared_task
def withdraw_restricted_players() -> None:
    director.withdraw_restricted_players()
