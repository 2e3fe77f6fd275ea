from django.urls import path

from . import views

urlpatterns = [
    path("waitlist/offers/", views.offers, name="seat_offers"),
    path("waitlist/<int:table_id>/leave/", views.leave, name="leave_waitlist"),
]
