"""What one web process counts. No label names a player, a table or a move."""

from prometheus_client import Counter, Gauge, Histogram, disable_created_metrics

disable_created_metrics()  # type: ignore[no-untyped-call]

SOCKETS = Gauge("steelwheel_sockets", "Table sockets open on this process.")
PAGE_SOCKETS = Gauge("steelwheel_page_sockets", "Sockets of other pages open on this process.")
LIVE_TABLES = Gauge("steelwheel_live_tables", "Tables with a socket on this process.")
ACTIONS = Histogram(
    "steelwheel_action_seconds",
    "From reading a player's move to having committed it and queued the news for this process's sockets.",
    buckets=(0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5),
)
REFUSALS = Counter("steelwheel_refusals", "Socket commands refused, by the protocol's error code.", ["code"])
