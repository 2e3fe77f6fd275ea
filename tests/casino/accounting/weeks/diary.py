"""What was done in a room, and every figure that follows from it. It uses neither the product's code nor its data."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from decimal import Decimal

CHIPS_HELD = ("wallet", "stack", "hold")
OWED = {"wallets": "wallet", "tables": "stack", "prize_pools": "prize_pool", "cash_outs": "hold"}
OWED |= {"bounties": "bounties", "season_funds": "season_fund"}
PROFIT = {"rake": "rake", "fees": "fees", "promotions": "promotions", "overlays": "overlay"}
PROFIT |= {"compensation": "compensation", "write_offs": "bad_debts", "adjustments": "adjustments"}
PROFIT |= {"over_short": "over_short"}
PLAYERS = {
    "bought": ["sale"],
    "cashed_out": ["redemption"],
    "cash_games": ["hand"],
    "entries": ["entry", "refund"],
    "prizes": ["prize", "bounty", "season_prize"],
    "promotions": ["promotion"],
    "compensation": ["compensation"],
    "corrections": ["adjustment"],
    "on_credit": ["marker", "repayment", "set_off"],
    "settled": ["settlement"],
}
EXCEPTIONS = ("adjustment", "compensation", "write_off", "over_short")


@dataclass(eq=False)
class Deed:
    """A reversal has the kind of what it `undoes`."""

    day: date
    kind: str
    legs: list  # a kind of account, its player or None, and chips. A credit is positive
    tender: str = ""
    shift: int | None = None
    over: Decimal | None = None  # a drawer's, in money
    source: int | None = None  # a table or a tournament
    undoes: "Deed | None" = None

    def chips(self, *accounts, player=None):
        return sum(chips for account, whose, chips in self.legs if account in accounts and player in (None, whose))


@dataclass
class Diary:
    chip_value: Decimal
    deeds: list = field(default_factory=list)
    closed_on: dict = field(default_factory=dict)  # by shift

    def between(self, since, until):
        return replace(self, deeds=[deed for deed in self.deeds if since <= deed.day <= until])

    def only(self, *kinds):
        return replace(self, deeds=[deed for deed in self.deeds if deed.kind in kinds])

    def reversals(self):
        return replace(self, deeds=[deed for deed in self.deeds if deed.undoes])

    def chips(self, *accounts, player=None):
        return sum(deed.chips(*accounts, player=player) for deed in self.deeds)

    def money(self, account):
        return sum(amount for deed in self.deeds for amount in self.amounts(deed, account))

    def amounts(self, deed, account):
        """Each of its legs in that kind of account, in money."""
        if deed.over is not None:
            return {"cage": [-deed.over], "over_short": [deed.over]}.get(account, [])
        return [chips * self.chip_value for each, _, chips in deed.legs if each == account]


@dataclass
class Figures:
    """Of a period. The keys are the API's."""

    diary: Diary
    since: date
    until: date

    def __post_init__(self):
        self.before = self.diary.between(date.min, self.since - timedelta(1))
        self.within, self.by_end = self.diary.between(self.since, self.until), self.diary.between(date.min, self.until)

    def days(self):
        dates = (self.since + timedelta(n) for n in range((self.until - self.since).days + 1))
        return {day: Figures(self.diary, day, day) for day in dates}

    def account(self, kind):
        figures = {"opening": self.before.chips(kind), "closing": self.by_end.chips(kind)}
        figures |= {"opening_money": self.before.money(kind), "closing_money": self.by_end.money(kind)}
        if kind == "stack":  # the diary has only each hand's result, and not its antes
            return figures
        sides = Counter(debits_money=0, credits_money=0, reversed_money=0)
        for deed in self.within.deeds:
            for amount in self.diary.amounts(deed, kind):
                if deed.undoes:
                    sides["debits_money" if amount > 0 else "credits_money"] -= abs(amount)
                    sides["reversed_money"] += abs(amount)
                else:
                    sides["credits_money" if amount > 0 else "debits_money"] += abs(amount)
        return figures | dict(sides)

    def proof(self):
        within = self.within
        houses = {key: PROFIT[key] for key in ("rake", "fees", "promotions", "overlays", "compensation", "adjustments")}
        houses |= {"on_credit": "marker", "written_off": "bad_debts"}
        undone = Counter()
        for deed in within.reversals().deeds:
            undone[deed.kind] += sum(chips for _, _, chips in deed.legs if chips > 0 and deed.kind != "over_short")
        return {
            "opening": self.before.chips(*OWED.values()),
            "sold": -within.only("sale").chips("cage"),
            "cashed_out": -within.only("redemption").chips("cage"),
            "settled": -within.only("collection", "settlement").chips("cage"),
            **{key: -within.chips(account) for key, account in houses.items()},
            "closing": self.by_end.chips(*OWED.values()),
            **{key: self.by_end.chips(account) for key, account in OWED.items()},
            "difference": 0,
            "markers": -self.by_end.chips("marker"),
            **_named(undone),
        }

    def player(self, player=None):
        """With no player, everyone."""
        undone = Counter()
        for deed in self.within.reversals().deeds:
            theirs = (chips for account, whose, chips in deed.legs if account in CHIPS_HELD and player in (None, whose))
            undone[deed.kind] += sum(map(abs, theirs))
        return {
            "opening": self.before.chips(*CHIPS_HELD, player=player),
            **{key: self.won(player, *kinds) for key, kinds in PLAYERS.items()},
            "closing": self.by_end.chips(*CHIPS_HELD, player=player),
            "markers": -self.by_end.chips("marker", player=player),
            **_named(undone),
        }

    def won(self, player, *kinds):
        return self.within.only(*kinds).chips(*CHIPS_HELD, player=player)

    def debt(self, player):
        """Walks through their marker's history, and pays the oldest debt first."""
        undone = {deed.undoes for deed in self.by_end.reversals().deeds}
        debts, paid = [], 0
        for deed in self.by_end.deeds:
            if not deed.undoes and deed not in undone:
                chips = deed.chips("marker", player=player)
                debts += [((self.until - deed.day).days, -chips)] if chips < 0 else []
                paid += max(chips, 0)
        ages = Counter(days_0_to_7=0, days_8_to_30=0)
        for days, chips in debts:
            ages["days_0_to_7" if days <= 7 else "days_8_to_30"] += max(chips - paid, 0)
            paid = max(paid - chips, 0)
        return {"owed": ages.total(), **ages}

    def profit(self):
        lines = {key: self.within.money(account) for key, account in PROFIT.items()}
        undone = sum(self.within.reversals().money(account) for account in PROFIT.values())
        return lines | {"profit": sum(lines.values()), "reversals": undone}

    def revenue(self, source=None):
        made = replace(self.within, deeds=[deed for deed in self.within.deeds if source in (None, deed.source)])
        return {key: made.chips(PROFIT[key]) for key in ("rake", "fees", "overlays")}

    def exceptions(self):
        listed = [deed for deed in self.within.deeds if deed.undoes or deed.kind in EXCEPTIONS]
        return [(deed.day, deed.undoes and deed.kind, deed.over) for deed in listed]

    def cash(self):
        """By day, kind of line, shift and tender."""
        rows = defaultdict(Counter)
        for deed in self.within.deeds:
            if not deed.tender:
                continue
            shift, is_closed = deed.shift, self.diary.closed_on.get(deed.shift, date.max) <= deed.day
            if not shift:
                line = "reversals" if deed.undoes and deed.undoes.shift else "no_shift"
            elif is_closed:
                line = "shift"
            else:
                line, shift = "open_shifts", None if deed.tender == "cash" else shift
            rows[deed.day, line, shift, deed.tender].update(self.takings(deed))
        return rows

    def takings(self, deed):
        [money] = (-amount for amount in self.diary.amounts(deed, "cage"))
        if deed.kind == "over_short":
            return {"over_short": money}
        side = "taken" if (deed.undoes or deed).chips("cage") < 0 else "paid"
        figures = {"receipts": 1, "net": money, side: money if side == "taken" else -money}
        return figures | ({f"{side}_reversed": abs(money)} if deed.undoes else {})


def _named(undone):
    trade = {"sales_reversed": undone["sale"], "cash_outs_reversed": undone["redemption"]}
    return trade | {"others_reversed": undone.total() - sum(trade.values())}
