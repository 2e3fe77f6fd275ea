"""Finished hands: each player's list and results, the replayer, downloads and disputes."""
