"""How a page shows a refusal."""

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from django.utils.deprecation import MiddlewareMixin

from casino.core.errors import NotAllowed


class RefusalMiddleware(MiddlewareMixin):
    """Answers for a view that lets a refusal out."""

    def process_exception(self, request: HttpRequest, error: Exception) -> None:
        if isinstance(error, NotAllowed):
            raise PermissionDenied(str(error)) from None
