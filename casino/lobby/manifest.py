"""What a phone needs to put the room on its home screen."""

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, JsonResponse
from django.templatetags.static import static
from django.urls import reverse

from casino.room.models import Room

BACKGROUND = "#0d1413"


@login_not_required
def manifest(request: HttpRequest) -> JsonResponse:
    """Browsers ask for it without cookies."""
    icons = [
        {"src": static(f"casino/icon-{size}.png"), "sizes": f"{size}x{size}", "type": "image/png", "purpose": purpose}
        for size in (192, 512)
        for purpose in ("any", "maskable")
    ]
    app = {
        "name": Room.current().name,
        "id": reverse("lobby"),
        "start_url": reverse("lobby"),
        "display": "standalone",
        "background_color": BACKGROUND,
        "theme_color": BACKGROUND,
        "icons": icons,
    }
    return JsonResponse(app, content_type="application/manifest+json")
