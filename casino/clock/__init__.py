"""The room's time, the tick that acts on deadlines, and the time lost to outages."""
