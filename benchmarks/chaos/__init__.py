"""Plays real hands while parts of the room are killed and stalled, and then checks that nothing was lost."""
