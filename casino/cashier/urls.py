from django.urls import path

from . import views

urlpatterns = [
    path("wallet/", views.wallet, name="wallet"),
    path("cashier/", views.cashier, name="cashier"),
    path("cashier/<int:player_id>/", views.window, name="cashier_window"),
]
