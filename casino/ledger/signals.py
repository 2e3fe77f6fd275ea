"""How the apps above the ledger hear of the journal. Each is sent in the sweep's transaction, under its lock."""

from django.dispatch import Signal

numbered = Signal()  # last_number
day_closed = Signal()  # day
