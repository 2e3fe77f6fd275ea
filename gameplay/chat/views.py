from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from .selectors import room_banners


def announcements(request: HttpRequest) -> HttpResponse:
    """What every page asks for, to keep its banners current."""
    return render(request, "parts/banners.html", {"room_banners": room_banners()})
