from functools import cache

from django.http import HttpRequest

from casino.clock import room_time
from gameplay.chat.selectors import room_banners
from tables.schedule.selectors import next_opening
from tables.tournaments.pages.polling import seats_of
from tables.waitlist.selectors import spots_of


def prompts(request: HttpRequest) -> dict[str, object]:
    """The announcements and seat prompts around every page. Each is read only by a page that shows it."""

    def seconds_to_opening() -> int | None:
        opening = next_opening(request.user.pk or 0)
        return max(int(opening.timestamp() - room_time.time()), 0) if opening else None

    return {
        "room_banners": room_banners,
        "waitlist_spots": lambda: spots_of(request.user.pk or 0),
        "seconds_to_opening": cache(seconds_to_opening),
        "tournament_seats": cache(lambda: seats_of(request.user.pk or 0)),
    }
