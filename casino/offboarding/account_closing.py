"""Closing an account. The row stays, nameless, so that the books, the hands and the log stay whole."""

from collections.abc import Iterator

from allauth.account.models import EmailAddress
from allauth.mfa.models import Authenticator
from django.contrib.auth.hashers import make_password
from django.db import transaction
from django.db.models import Model, Q

from casino.auditlog import log
from casino.auditlog.actions import Action
from casino.auditlog.models import Remark
from casino.cashier.batches.models import Share
from casino.cashier.chip_requests.models import ChipRequest
from casino.cashier.models import Approval, CreditLimit
from casino.cashier.services.receipts import in_words
from casino.cashier.settling.models import PaymentNote
from casino.cashier.settling.selectors import own_dues
from casino.core.errors import Refused
from casino.ledger import accounts
from casino.ledger.models import Account
from casino.membership import exclusions, signed_links
from casino.membership.administration import locked, mark_answered, require_status
from casino.notifications.models import Notice
from casino.notifications.push.models import AtScreen, MutedTopic, Subscription
from casino.players import sessions
from casino.players.access import require
from casino.players.models import Address, Invitation, Limit, Note, Player
from casino.players.roles import Can
from gameplay.chat.models import ChatBan, Message, Mute
from gameplay.models import Dispute, DisputeAddition
from tables.schedule.models import GameAnswer
from tables.tournaments.models import Tournament, TournamentAnswer, TournamentEntry

# Rows that are about one player and nothing else, by the field that says who. They are deleted.
PERSONAL: list[tuple[type[Model], str]] = [
    (Address, "player"),
    (AtScreen, "player"),
    (Authenticator, "user"),
    (EmailAddress, "user"),
    (ChatBan, "player"),
    (ChipRequest, "player"),
    (CreditLimit, "player"),
    (GameAnswer, "player"),
    (TournamentAnswer, "player"),
    (Limit, "player"),
    (Message, "author"),
    (Mute, "listener"),
    (Mute, "speaker"),
    (MutedTopic, "player"),
    (Note, "player"),
    (Notice, "player"),
    (Subscription, "player"),
    (PaymentNote, "player"),
]
# Rows about one player that the room keeps: the field that says who, and those with typed text. These are blanked.
TYPED: list[tuple[type[Model], str, list[str]]] = [
    (Approval, "player", ["reason", "answer"]),
    (Dispute, "player", ["complaint", "ruling"]),
    (DisputeAddition, "dispute__player", ["text"]),
    (Remark, "about", ["text"]),
    (Share, "player", ["refusal"]),
]


def obstacles(player: Player) -> Iterator[str]:
    """What must be settled first."""
    if player.is_staff:
        yield "The account has a staff role, which a manager must remove."
    if player.sittings.current().exclude_practice().exists():
        yield "The account has a seat at a table."
    unfinished = ~Q(tournament__status__in=Tournament.OVER) & ~Q(status=TournamentEntry.Status.WITHDRAWN)
    if player.tournament_entries.filter(unfinished | Q(payouts__isnull=False, payouts__paid_at=None)).exists():
        yield "The account is in a tournament that has yet to finish or pay."
    if Approval.objects.filter(player=player, status=Approval.Status.PENDING).exists():
        yield "A change to the account's chips is waiting for a second person, who must approve or decline it."
    if owed := accounts.owed(player.pk):
        yield f"The account owes {in_words(owed)} on a marker, which must be paid or written off."
    if any(due.left and due.payer_id not in (None, player.pk) for due in own_dues(player.pk)):
        yield "Another player is to pay the account. That must be marked paid, or the room must settle up again."
    if chips := sum(player.accounts.exclude(kind=Account.Kind.MARKER).values_list("balance", flat=True)):
        yield f"The account has {in_words(chips)} to cash out."


@transaction.atomic
def close_account(*, player_id: int, why: str = "", actor: Player, shown: str = "") -> bool:
    """By the player or by a manager. Declining a sign-up is closing it, which the floor may do."""
    player = locked(player_id)
    require_status(player, shown)
    declined = player.status == Player.Status.PENDING
    if actor != player:
        require(actor, Can.MANAGE_PLAYERS if declined else Can.BAR_PLAYERS)
    elif reason := player.play_restriction():
        raise Refused(f"{reason} Until then only a manager can close the account.")
    accounts.wallet(player_id)
    list(player.accounts.select_for_update(no_key=True).order_by("pk"))  # no chip moves until this commits
    if problems := list(obstacles(player)):
        raise Refused(" ".join(problems))
    action = Action.PLAYER_DECLINED if declined else Action.PLAYER_CLOSED
    before, after = {"status": player.status}, {"status": Player.Status.CLOSED}
    log.record(actor=actor, action=action, target=player, before=before, after=after, why=why)
    if declined:
        mark_answered(player)
    exclusions.remember(player)
    _forget(player)
    signed_links.end_all(player)
    sessions.end_all(player_id)
    return True


def _forget(player: Player) -> None:
    for model, field in PERSONAL:
        model._default_manager.filter(**{field: player}).delete()
    for model, field, texts in TYPED:
        model._default_manager.filter(**{field: player}).update(**dict.fromkeys(texts, ""))
    Invitation.objects.filter(pk=player.invitation_id or 0, max_uses=1).update(note="")  # a group's is not about them
    Player.objects.filter(pk=player.pk).update(
        username=f"Closed #{player.pk}",  # which nobody can choose
        password=make_password(None),
        status=Player.Status.CLOSED,
        **dict.fromkeys(["name", "email", "time_zone", "locale"], ""),
        **dict.fromkeys(["id_checked_at", "break_until", "excluded_until", "last_login"]),
    )
