from django.urls import path

from . import views

urlpatterns = [path("tables/<int:table_id>/", views.table, name="table")]
