from django.db import InterfaceError, InternalError, OperationalError

# The database is away or busy, has ended a stalled transaction, or has become a standby: try again.
UNAVAILABLE = (OperationalError, InterfaceError, InternalError)
