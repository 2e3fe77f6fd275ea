from celery import shared_task

from casino.clock import room_time
from casino.clock.beat import task_if
from casino.clock.retries import any_due
from casino.players.hashed import networks
from casino.players.models import LinkMail
from casino.players.session_store import SessionStore

from . import exclusions, signed_links


@shared_task
@room_time.unless_in_doubt
def forget_old_visits() -> None:
    networks.forget_old()
    exclusions.forget_ended()
    SessionStore.clear_expired()  # Django never does by itself


@task_if(any_due(LinkMail))
def mail_links() -> None:
    signed_links.send_mail()
