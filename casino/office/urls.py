from django.urls import path

from . import views

urlpatterns = [
    path("settings/", views.room_settings, name="room_settings"),
]
