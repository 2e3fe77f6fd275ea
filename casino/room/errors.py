class Refused(Exception):
    """The room will not do this, and nothing has changed. The message is for the person who asked."""


class FailedCheck(Exception):
    """Something that must always hold does not. The message is for the floor, and never names a card."""
