from casino.live import news

from .guests import guest_of

news.source("guest_of")(guest_of)
