from django.urls import path

from .views import desk, drawers, imports, records, wallet

urlpatterns = [
    path("wallet/", wallet.wallet, name="wallet"),
    path("cashier/", desk.cashier, name="cashier"),
    path("cashier/<int:player_id>/", desk.window, name="cashier_window"),
    path("cashier/cash-outs/<int:cash_out_id>/", desk.cash_out, name="cash_out"),
    path("receipts/", records.receipts, name="receipts"),
    path("receipts/<int:number>/", records.receipt, name="receipt"),
    path("approvals/", records.approvals, name="approvals"),
    path("approvals/<int:approval_id>/", records.decide, name="decide_approval"),
    path("shifts/", drawers.all_shifts, name="shifts"),
    path("shifts/<int:shift_id>/", drawers.shift, name="shift"),
    path("players/import/", imports.import_players, name="import_players"),
    path("players/import/links/", imports.welcome_links, name="welcome_links"),
    path("welcome/<str:token>/", imports.choose_password, name="welcome"),
]
