from casino.room.forms import OnceForm, WholeNumberField


class SaleForm(OnceForm):
    amount = WholeNumberField(label="Chips to sell")
