from django.urls import path

from . import views

urlpatterns = [path("tables/<int:table_id>/call/", views.call_for_players, name="call_for_players")]
