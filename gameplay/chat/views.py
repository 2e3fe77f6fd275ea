from django.http import HttpRequest, HttpResponse
from django.shortcuts import render


def announcements(request: HttpRequest) -> HttpResponse:
    """What every page asks for, to keep its banners current."""
    return render(request, "chat/banners.html")
