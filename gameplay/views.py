from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from tables.models import Table


def table(request: HttpRequest, table_id: int) -> HttpResponse:
    return render(request, "gameplay/table.html", {"table": get_object_or_404(Table, pk=table_id)})
