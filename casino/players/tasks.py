from celery import shared_task

from . import addresses, links
from .session_store import SessionStore


@shared_task
def forget_old_visits() -> None:
    addresses.forget_old()
    SessionStore.clear_expired()  # Django never does by itself


@shared_task
def mail_links() -> None:
    links.send_mail()
