"""Plays real hands through kills, stalls, wrong clocks, a full disk and restores, and then checks that nothing was lost."""
