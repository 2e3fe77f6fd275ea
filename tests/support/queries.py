from contextlib import contextmanager

from django.db import connection


@contextmanager
def statements():
    """The SQL that is sent. Django's own capture has no text for a statement that PostgreSQL has prepared."""
    sent = []
    with connection.execute_wrapper(lambda run, sql, *rest: sent.append(sql) or run(sql, *rest)):
        yield sent
