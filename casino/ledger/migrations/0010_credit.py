"""A marker is the one account of a player's that is negative, and it is never positive."""

from django.db import migrations, models
from django.db.migrations.operations.base import Operation


class KeepingTriggers(migrations.SeparateDatabaseAndState):
    """SQLite rebuilds a table to change a constraint, and cannot while any trigger names it."""

    def __init__(self, *operations: Operation) -> None:
        super().__init__(operations, operations)

    def database_forwards(self, app_label, editor, from_state, to_state):
        triggers = []
        if editor.connection.vendor == "sqlite":
            with editor.connection.cursor() as cursor:
                cursor.execute(
                    "SELECT name, sql FROM sqlite_master WHERE type = 'trigger' AND sql LIKE '%ledger_account%'"
                )
                triggers = cursor.fetchall()
        for name, _ in triggers:
            editor.execute(f"DROP TRIGGER {name}")
        super().database_forwards(app_label, editor, from_state, to_state)
        for _, definition in triggers:
            editor.execute(definition, None)


class Migration(migrations.Migration):
    dependencies = [
        ("ledger", "0009_no_day_sums"),
    ]

    operations = [
        migrations.AlterField(
            model_name="account",
            name="kind",
            field=models.CharField(
                choices=[
                    ("cage", "Cage"),
                    ("wallet", "Wallet"),
                    ("stack", "Stack"),
                    ("rake", "Rake"),
                    ("hold", "Pending cash-outs"),
                    ("promotions", "Promotions"),
                    ("adjustments", "Adjustments"),
                    ("over_short", "Cash over and short"),
                    ("opening", "Opening balances"),
                    ("prize_pool", "Prize Pool"),
                    ("fees", "Fees"),
                    ("overlay", "Overlay"),
                    ("marker", "Marker"),
                    ("bad_debts", "Markers written off"),
                ],
                max_length=20,
            ),
        ),
        migrations.AlterField(
            model_name="entry",
            name="kind",
            field=models.CharField(
                choices=[
                    ("sale", "Chips bought"),
                    ("buy_in", "Buy-in"),
                    ("top_up", "Top-up"),
                    ("cash_out", "Left the table"),
                    ("hand", "Hand"),
                    ("redemption", "Chips cashed out"),
                    ("hold", "Cash-out requested"),
                    ("release", "Cash-out returned"),
                    ("promotion", "Promotion"),
                    ("adjustment", "Adjustment"),
                    ("reversal", "Reversal"),
                    ("over_short", "Cash over or short"),
                    ("opening", "Opening balance"),
                    ("entry", "Tournament entry"),
                    ("rebuy", "Rebuy"),
                    ("add_on", "Add-on"),
                    ("overlay", "Overlay"),
                    ("prize", "Prize"),
                    ("refund", "Tournament refund"),
                    ("marker", "Drawn on a marker"),
                    ("repayment", "Marker paid with chips"),
                    ("collection", "Marker paid with money"),
                    ("write_off", "Marker written off"),
                    ("set_off", "Set against a marker"),
                    ("settlement", "Settling-up payment"),
                ],
                max_length=20,
            ),
        ),
        KeepingTriggers(
            migrations.RemoveConstraint("account", "no_overdraft"),
            migrations.AddConstraint(
                model_name="account",
                constraint=models.CheckConstraint(
                    condition=models.Q(
                        ("balance__gte", 0),
                        models.Q(("may_overdraw", True), ("player", None)),
                        ("kind", "marker"),
                        _connector="OR",
                    ),
                    name="no_overdraft",
                ),
            ),
            migrations.AddConstraint(
                model_name="account",
                constraint=models.CheckConstraint(
                    condition=models.Q(
                        ("balance__lte", 0), models.Q(("kind", "marker"), _negated=True), _connector="OR"
                    ),
                    name="no_overpayment",
                ),
            ),
        ),
    ]
