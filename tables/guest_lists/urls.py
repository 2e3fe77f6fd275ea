from django.urls import path

from . import views

urlpatterns = [
    path("guests/<int:list_id>/", views.guest_list, name="guest_list"),
    path("guests/<int:list_id>/<slug:action>/", views.act, name="guest_list_action"),
    path("private/<slug:guest_token>/", views.accept, name="accept_guest_link"),
]
