from celery import shared_task

from casino.room import room_time

from . import addresses, exclusions, links
from .session_store import SessionStore


@shared_task
@room_time.unless_in_doubt
def forget_old_visits() -> None:
    addresses.forget_old()
    exclusions.forget_ended()
    SessionStore.clear_expired()  # Django never does by itself


@shared_task
def mail_links() -> None:
    links.send_mail()
