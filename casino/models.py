from django.db import models


class KeyCheck(models.Model):
    """One row, encrypted under the room's secret key, so that a wrong key is known before there is any other secret."""

    value = models.TextField()

    def __str__(self) -> str:
        return "The check of the secret key"
