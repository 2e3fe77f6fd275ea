"""Plays real hands through kills, stalls, wrong clocks, a full disk and restores, and checks that nothing is lost."""
