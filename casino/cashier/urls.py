from django.urls import path

from .batches import views as batches
from .chip_requests import views as chip_requests
from .views import credit, imports, receipts, settling, shifts, wallet, window

urlpatterns = [
    path("wallet/", wallet.wallet, name="wallet"),
    path("wallet/settling-up/", settling.own_settlement, name="own_settlement"),
    path("settlements/", settling.settle_up, name="settle_up"),
    path("settlements/<int:settlement_id>/", settling.settlement, name="settlement"),
    path("cashier/", window.cashier, name="cashier"),
    path("cashier/<int:player_id>/", window.window, name="cashier_window"),
    path("cashier/cash-outs/<int:cash_out_id>/", window.cash_out, name="cash_out"),
    path("cashier/batches/", batches.new_batch, name="new_batch"),
    path("cashier/batches/<int:batch_id>/", batches.batch, name="batch"),
    path("cashier/requests/", chip_requests.all_requests, name="chip_requests"),
    path("cashier/requests/<int:request_id>/", chip_requests.answer, name="answer_chip_request"),
    path("wallet/requests/<int:request_id>/cancel/", chip_requests.withdraw, name="withdraw_chip_request"),
    path("wallet/for-table/<int:table_id>/", chip_requests.table_chips, name="table_chips"),
    path("wallet/for-tournament/<int:tournament_id>/", chip_requests.entry_chips, name="entry_chips"),
    path("credit/", credit.all_markers, name="markers"),
    path("credit/<int:player_id>/", credit.marker, name="marker"),
    path("receipts/", receipts.receipts, name="receipts"),
    path("receipts/<int:number>/", receipts.receipt, name="receipt"),
    path("approvals/", receipts.all_approvals, name="approvals"),
    path("approvals/<int:approval_id>/", receipts.decide, name="decide_approval"),
    path("shifts/", shifts.all_shifts, name="shifts"),
    path("shifts/<int:shift_id>/", shifts.shift, name="shift"),
    path("players/import/", imports.import_players, name="import_players"),
    path("players/import/links/", imports.welcome_links, name="welcome_links"),
    path("welcome/<str:token>/", imports.choose_password, name="welcome"),
]
