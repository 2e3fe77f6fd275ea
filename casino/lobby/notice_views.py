from django.http import HttpResponse
from django.shortcuts import render

from casino.clock import room_time
from casino.core.db.prepared import Prepared
from casino.core.http.forms import OnceForm
from casino.core.http.paging import page_of
from casino.live import news
from casino.notifications.models import Notice
from casino.players.access import PlayerRequest
from tables.guests import lists_of
from tables.schedule.selectors import taking_answers


def notices(request: PlayerRequest) -> HttpResponse:
    """Those on the page count as read from now on. The newest about each coming game has its In, Maybe and Out."""
    page = page_of(request, Prepared(lambda pk: Notice.objects.filter(player=pk).order_by("-pk"), request.user.pk))
    if unread := [each.pk for each in page if not each.read_at]:
        Notice.objects.filter(pk__in=unread, read_at=None).update(read_at=room_time.now())
        news.changed([request.user.pk])
    links = {each.link for each in page}
    coming = {} if request.user.play_restriction() else taking_answers(links, lists_of(request.user.pk))
    rows = [(each, coming.pop(each.link, None)) for each in page]
    return render(request, "notifications/notices.html", {"page": page, "rows": rows, "once": OnceForm()})
