"""Sums of the journal, from which the reports, the day's close and the floor's charts read.

`update` is the only writer. It has the ledger number new entries or close a day and, in the same transaction,
adds the new entries to `subtotals` and `hand_stats`, and has `closing` record the closed day.
"""
