from django.urls import path
from django.views.generic import TemplateView

from . import staff_views, views

HAND = "tables/<int:table_id>/hands/<int:number>/"

urlpatterns = [
    path("hands/", views.hands, name="hands"),
    path("hands/download/", views.download_hands, name="download_hands"),
    path(HAND, views.hand, name="hand"),
    path(f"{HAND}download/", views.download_hand, name="download_hand"),
    path(f"{HAND}dispute/", views.raise_dispute, name="raise_dispute"),
    path(f"{HAND}deck/", staff_views.open_deck, name="open_deck"),
    path("fair-deal/", TemplateView.as_view(template_name="history/fair_deal.html"), name="fair_deal"),
    path("decks/", staff_views.decks, name="decks"),
    path("disputes/", staff_views.disputes, name="disputes"),
    path("disputes/<int:dispute_id>/", staff_views.dispute, name="dispute"),
    path("disputes/<int:dispute_id>/look/", staff_views.look_into, name="look_into"),
    path("disputes/<int:dispute_id>/compensate/", staff_views.compensate, name="compensate"),
]
