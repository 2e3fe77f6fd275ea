from django.contrib.auth.hashers import Argon2PasswordHasher


class Argon2Hasher(Argon2PasswordHasher):
    """Argon2id at a cost that lets a whole club sign in at once on two cores. It is above OWASP's minimum."""

    memory_cost = 32 * 1024  # KiB
    time_cost = 2
    parallelism = 1
