from django.contrib.auth.models import AbstractUser
from django.db import models


class Player(AbstractUser):
    """Anyone with an account, staff included."""

    is_bot = models.BooleanField(default=False, editable=False)
