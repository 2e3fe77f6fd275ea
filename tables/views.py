from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from .models import Table


def lobby(request: HttpRequest) -> HttpResponse:
    return render(request, "tables/lobby.html", {"tables": Table.objects.defer("state")[:50]})
