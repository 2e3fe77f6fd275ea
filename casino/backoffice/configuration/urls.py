from django.urls import path

from . import admin, views

urlpatterns = [
    path("setup/", views.SetupView.as_view(), name="setup"),
    path("settings/", views.room_settings, name="room_settings"),
    path("admin/", admin.site.urls),
]
