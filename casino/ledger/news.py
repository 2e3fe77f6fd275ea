from casino.live import news

from .accounts import wallet_balances

news.source("wallet_balance", default=0, template="parts/wallet_balance.html")(wallet_balances)
