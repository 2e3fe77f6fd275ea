"""The model behind each kind of target. The log stores no model's name, so a model can be renamed or moved."""

from django.db.models import Model

from casino.accounting.api.models import ApiKey
from casino.accounting.webhooks.models import Webhook
from casino.backoffice.floor.models import Flag
from casino.cashier.models import Approval, Import, Receipt, Shift
from casino.cashier.settling.models import Settlement
from casino.notifications.chat_apps.models import GroupChat
from casino.ops.audit.models import AuditRun
from casino.players.models import Invitation, Player
from casino.room.models import Room
from gameplay.models import Dispute, PlayedHand
from tables.models import GuestList, Table
from tables.schedule.models import ScheduledGame, Series
from tables.tournaments.models import Season, Structure, Tournament

MODELS: dict[str, type[Model]] = {
    "api_key": ApiKey,
    "approval": Approval,
    "audit": AuditRun,
    "dispute": Dispute,
    "flag": Flag,
    "game": ScheduledGame,
    "group_chat": GroupChat,
    "guest_list": GuestList,
    "hand": PlayedHand,
    "import": Import,
    "invitation": Invitation,
    "player": Player,
    "receipt": Receipt,
    "room": Room,
    "season": Season,
    "series": Series,
    "settlement": Settlement,
    "shift": Shift,
    "structure": Structure,
    "table": Table,
    "tournament": Tournament,
    "webhook": Webhook,
}
