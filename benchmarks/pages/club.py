"""A club's week in the room that is timed, so that its pages have something on them."""

from collections.abc import Iterator
from datetime import timedelta
from typing import Any
from uuid import uuid4

from django.conf import settings
from django.urls import reverse

from casino.cashier import credit
from casino.cashier.batches import services as batches
from casino.cashier.chip_requests import services as chip_requests
from casino.cashier.chip_requests.buy_ins import BuyIn
from casino.cashier.models import CreditLimit
from casino.cashier.settling import payments
from casino.cashier.settling.services import settle
from casino.clock import room_time
from casino.invitations.services import invite
from casino.ledger.accounts import wallet_balance
from casino.membership.administration import approve
from casino.membership.services import sign_up
from casino.notifications.chat_apps.models import GroupChat, Post
from casino.notifications.push.models import MutedTopic, Subscription, Topic
from casino.ops.auto_backup.folder import Kind
from casino.players.actors import SYSTEM
from casino.players.models import Player
from casino.room.models import Room
from tables.attendance.models import Choice
from tables.schedule.models import ScheduledGame
from tables.schedule.services import reservations
from tables.services import open_table

MEMBERS, APPLICANTS, ASKING = 25, 5, 3
CHIPS = 500
BACKUPS_KEPT = 7


def fill(host: Player, game: ScheduledGame) -> dict[str, Any]:
    """Returns values for the routes' parameters. The host has a shift open."""
    link = invite(note="Club", max_uses=None, needs_approval=True, leads_to=game, key="club", actor=host)
    joined = [sign_up(username=f"member{n}", password=None, token=link.token) for n in range(MEMBERS + APPLICANTS)]
    members = joined[:MEMBERS]
    approve(player_ids=(ids := [each.pk for each in members]), actor=host)
    for player_id, choice in zip(ids[:15], [*Choice] * 5, strict=True):
        reservations.answer(game_id=game.pk, player_id=player_id, choice=choice)
    CreditLimit.objects.create(player=None, chips=4 * CHIPS)
    batch = batches.begin(player_ids=ids, amount=CHIPS, tender="", key="club", actor=host)
    batches.finish(batch=batch, actor=host)
    settlement_id = _partly_paid_settlement(host)
    for member in members:
        credit.draw(player=member, amount=CHIPS, key="club")
    Room.change(hides_first_steps=True)
    _store_backups()
    _turn_push_on(host)
    return {
        "batch_id": batch.pk,
        "chat_id": _group_chat().pk,
        "invitation_id": link.pk,
        "member_id": ids[0],
        "settlement_id": settlement_id,
        "token": link.token,
    }


def passing_pages() -> Iterator[tuple[str, str]]:
    """What a manager sees only for a while. Each is brought about as its turn comes, so take these last."""
    Room.change(hides_first_steps=False)
    yield "lobby with its first steps", reverse("lobby")
    Room.change(hides_first_steps=True)
    table = open_table(actor=SYSTEM, name="Club")
    for seat in range(1, ASKING + 1):
        member = Player.objects.get(username=f"member{seat}")
        lacking = table.max_buy_in - wallet_balance(member.pk)
        buy_in = BuyIn(table.max_buy_in, table.terms, table.pk, seat)
        chip_requests.ask(player=member, chips=lacking, buy_in=buy_in, key="club")
    yield "chip_requests with some waiting", reverse("chip_requests")
    yield "lobby with a request for chips", reverse("lobby")


def _partly_paid_settlement(host: Player) -> int:
    made = settle(cut_off=room_time.now(), method="room", key="club", actor=host)
    for due in made.dues.exclude(payer=host).exclude(payee=host).filter(chips__gt=1).order_by("pk")[:10]:
        payments.mark_paid(due_id=due.pk, money=Room.current().money(1), tender="transfer", key="club", actor=host)
    return made.pk


def _store_backups() -> None:
    """Empty files, since the page reads only their names and sizes."""
    settings.BACKUP_DIR.mkdir(exist_ok=True)
    for ago in range(BACKUPS_KEPT):
        (settings.BACKUP_DIR / (room_time.now() - timedelta(days=ago)).strftime(Kind.NIGHTLY.name_format)).touch()


def _turn_push_on(host: Player) -> None:
    """With no addresses, and every topic off, so that nothing is sent."""
    MutedTopic.objects.bulk_create(MutedTopic(player=host, topic=topic) for topic in Topic)
    for device in ("A phone", "A tablet", "A laptop"):
        Subscription.objects.create(player=host, digest=device, device=device, sign_outs=host.sign_outs)


def _group_chat() -> GroupChat:
    """It has no address, and wants no more news."""
    chat, now = GroupChat.objects.create(request=uuid4(), app="slack", news=[]), room_time.now()
    sent = {"text": "Nightly starts in an hour.", "attempts": 1, "delivered_at": now, "expires_at": now}
    Post.objects.bulk_create(Post(chat=chat, key=str(number), **sent) for number in range(10))
    return chat
