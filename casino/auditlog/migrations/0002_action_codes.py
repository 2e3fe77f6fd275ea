"""Replaces each entry's words with its action code, which also says what kind of thing its target is."""

from django.db import migrations, models
from django.db.models.functions import Cast, Concat, Lower

from casino.core.db.frozen.triggers_v1 import protect

CODES = {
    "Made an API key": "api_key.created",
    "Revoked an API key": "api_key.revoked",
    "Asked for approval": "approval.requested",
    "Approved a request": "approval.approved",
    "Declined a request": "approval.declined",
    "Withdrew a request": "approval.withdrawn",
    "Asked for a full audit": "audit.requested",
    "Looked at a disputed hand": "dispute.viewed",
    "Ruled on a dispute": "dispute.ruled",
    "Dismissed a flag": "flag.dismissed",
    "Skipped a scheduled date": "game.skipped",
    "Restored a scheduled date": "game.restored",
    "Moved a scheduled date": "game.moved",
    "Opened a hand's deck": "hand.deck_opened",
    "Imported players": "import.completed",
    "Made an invitation": "invitation.created",
    "Revoked an invitation": "invitation.revoked",
    "Created a player": "player.created",
    "Set up the room": "player.made_first_manager",
    "Approved a player": "player.approved",
    "Declined a sign-up": "player.declined",
    "Suspended a player": "player.suspended",
    "Barred a player": "player.barred",
    "Reinstated a player": "player.reinstated",
    "Closed an account": "player.closed",
    "Granted a role": "player.role_granted",
    "Removed a role": "player.role_removed",
    "Changed a player's details": "player.details_changed",
    "Checked an ID": "player.id_checked",
    "Withdrew an ID check": "player.id_check_withdrawn",
    "Ended an ID check by changing the name": "player.id_check_lapsed",
    "Wrote a note": "player.note_added",
    "Made a password reset link": "player.reset_link_created",
    "Set up two-factor sign-in": "player.two_factor_enabled",
    "Turned off two-factor sign-in": "player.two_factor_disabled",
    "Reset two-factor sign-in": "player.two_factor_reset",
    "Set their own limit": "player.limit_set",
    "Took a break": "player.break_started",
    "Excluded themselves": "player.self_excluded",
    "Muted a player": "player.muted",
    "Unmuted a player": "player.unmuted",
    "Sold chips": "receipt.sale",
    "Redeemed chips": "receipt.redemption",
    "Declined a cash-out": "receipt.cash_out_declined",
    "Gave a promotion": "receipt.promotion",
    "Adjusted a wallet": "receipt.adjustment",
    "Reversed a receipt": "receipt.reversal",
    "Posted a drawer's over or short": "receipt.over_short",
    "Undid a drawer's over or short": "receipt.over_short_undone",
    "Changed the room's settings": "room.settings_changed",
    "Changed the export accounts": "room.export_accounts_changed",
    "Drained the room": "room.drained",
    "Reopened the room": "room.reopened",
    "Accepted a jump of the clock": "room.clock_jump_accepted",
    "Announced to the room": "room.announced",
    "Took down an announcement": "room.announcement_removed",
    "Downloaded first-password links": "room.password_links_downloaded",
    "Mailed first-password links": "room.password_links_mailed",
    "Published a series": "series.published",
    "Changed a series": "series.changed",
    "Ended a series": "series.ended",
    "Opened a shift": "shift.opened",
    "Added cash to a drawer": "shift.cash_added",
    "Returned cash to the safe": "shift.cash_returned",
    "Corrected a float": "shift.float_corrected",
    "Counted a drawer": "shift.counted",
    "Closed a shift": "shift.closed",
    "Saved an ante structure": "structure.saved",
    "Deleted an ante structure": "structure.deleted",
    "Opened a table": "table.opened",
    "Changed a table": "table.changed",
    "Paused a table": "table.paused",
    "Resumed a table": "table.resumed",
    "Resumed a frozen table": "table.unfrozen",
    "Closed a table": "table.closed",
    "Reopened a table": "table.reopened",
    "Removed a player from a table": "table.player_removed",
    "Voided a hand": "table.hand_voided",
    "Announced to a table": "table.announced",
    "Created a tournament": "tournament.created",
    "Changed a tournament": "tournament.changed",
    "Paused a tournament": "tournament.paused",
    "Resumed a tournament": "tournament.resumed",
    "Set a tournament's clock": "tournament.clock_set",
    "Removed an entrant": "tournament.entrant_removed",
    "Cancelled a tournament": "tournament.canceled",
    "Added a webhook": "webhook.added",
    "Switched a webhook on": "webhook.enabled",
    "Switched a webhook off": "webhook.disabled",
    "Changed a webhook's secret": "webhook.secret_changed",
    "Redelivered to a webhook": "webhook.redelivered",
    "Removed a webhook": "webhook.removed",
}


def to_codes(apps, editor):
    entries = apps.get_model("auditlog", "LogEntry").objects
    code = models.Case(*(models.When(action=words, then=models.Value(CODES[words])) for words in CODES))
    entries.filter(action__in=CODES).update(action=code)
    if editor.connection.vendor == "postgresql":  # it alters no table that has foreign keys still to check
        editor.connection.check_constraints()


class Migration(migrations.Migration):
    dependencies = [("auditlog", "0001_initial"), ("room", "0010_forget_moved_models")]

    operations = [
        migrations.RemoveField("logentry", "words"),
        migrations.RemoveField("logentry", "target_type"),
        migrations.RunPython(to_codes),
        migrations.AddField(
            "logentry",
            "search_text",
            models.GeneratedField(
                db_persist=True,
                expression=Lower(Concat(Cast("before", models.TextField()), Cast("after", models.TextField()))),
                output_field=models.TextField(),
            ),
        ),
        protect("auditlog", "LogEntry"),
    ]
