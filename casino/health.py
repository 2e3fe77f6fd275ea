"""What a supervisor or a load balancer asks."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse


def probes(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    """Middleware, placed first: a probe has no session and may call the server by any name."""

    def answer(request: HttpRequest) -> HttpResponse:
        if request.path == "/healthz":
            return HttpResponse("ok\n", content_type="text/plain")
        return get_response(request)

    return answer
