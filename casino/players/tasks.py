from celery import shared_task
from django.contrib.sessions.backends.db import SessionStore

from . import addresses


@shared_task
def forget_old_visits() -> None:
    addresses.forget_old()
    SessionStore.clear_expired()  # Django never does by itself
