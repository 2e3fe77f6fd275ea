from django.apps import AppConfig


class AccountingConfig(AppConfig):
    name = "casino.accounting"

    def ready(self) -> None:
        from casino.ledger import signals

        from .rollup import closing, subtotals

        signals.numbered.connect(subtotals.carry_forward)
        signals.day_closed.connect(closing.seal_days)
