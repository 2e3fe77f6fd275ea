from functools import cache

from django.http import HttpRequest

from casino.ledger.accounts import wallet_balance


def wallet(request: HttpRequest) -> dict[str, object]:
    """Read only by a page that shows it."""
    return {"wallet_balance": cache(lambda: wallet_balance(request.user.pk or 0))}
