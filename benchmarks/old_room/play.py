"""What the old room's players did: evenings at cash tables, and tournaments."""

import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from random import Random

from casino.accounting.models import WHOLE_ROOM, Attendance, DailyStats
from casino.auditlog.actions import Action
from casino.notifications.models import Notice
from gameplay.models import Dispute, HandPlayer, PlayedHand
from tables.models import GAME_NAMES, Sitting, Table
from tables.seats.settlement import hand_key
from tables.tournaments.models import Payout, Purchase, Structure, Tournament, TournamentEntry
from tables.tournaments.rules import prizes

from . import stock
from .books import Books, Holder, wallet
from .stock import BUY_IN, SEATS, VARIETY

GAMES = list(GAME_NAMES)
FIELD, TABLE, STACK, PRICE, FEE = 32, 8, 1000, 100, 10  # of a tournament


class Play:
    def __init__(self, books: Books, players: Sequence[int]) -> None:
        self.books, self.add, self.rng, self.players = books, books.rows.add, Random(1), players
        self.regulars = players[: max(len(players) // 50, FIELD)]
        self.newcomers = self.arrived = 0  # how many may have come by now, and how many have
        self.hands = Counter[int]()  # by table
        self.stats: dict[int, Counter[str]] = defaultdict(Counter)  # today's, by table
        self.present: dict[int, set[int]] = defaultdict(set)
        self.structure = Structure.objects.earliest("pk")
        self.tournament_tables: list[tuple[int, int, int]] = []  # table, tournament and number

    def table(self, name: str, game: str, kind: str = "cash") -> int:
        return self.add(Table, name=name, game=game, kind=kind, min_bet=stock.ANTE, status="closed")

    def evening(self, table: int, game: str) -> None:
        books, seated = self.books, dict(enumerate(self._arrivals(SEATS, BUY_IN), 1))
        stacks = {seat: Holder("stack", table, player=player) for seat, player in seated.items()}
        for seat, player in seated.items():
            books.move("buy_in", wallet(player), stacks[seat], BUY_IN)
        began = books.at
        for hand in stock.evening(game, self.rng.randrange(VARIETY)):
            legs = [(stacks[share.seat], -share.ante, "ante") for share in hand.shares]
            legs += [(stacks[share.seat], share.net + share.ante, "play") for share in hand.shares]
            number = self.hands[table] + 1
            books.post("hand", [*legs, (Holder("rake", table), hand.rake, "rake")], hand_key(table, number), number)
            self._record(hand, table, seated, game, "cash")
            for where in (table, WHOLE_ROOM):
                self.stats[where].update(hands=1, antes=sum(share.ante for share in hand.shares), rake=hand.rake)
                self.present[where].update(seated.values())
        for seat, player in seated.items():
            left = books.balances[stacks[seat]]
            books.move("cash_out", stacks[seat], wallet(player), left)
            self._sitting(table, seat, player, left, began, account=books.account(stacks[seat]))
        books.at_cage("redemption", seated[SEATS], -books.balances[wallet(seated[SEATS])], "transfer")
        if self.rng.random() < 0.2:
            books.at_cage(self.rng.choice(["promotion", "adjustment"]), seated[2], 25)
        if self.rng.random() < 0.03:
            ruled = {"verdict": "dismissed", "ruling": "The hand stands.", "ruled_by": books.cashier_id}
            hand_of = {"player": seated[1], "table": table, "number": self.hands[table], "complaint": "Was that right?"}
            self.add(Dispute, **hand_of, **ruled, raised_at=books.at, ruled_at=books.at)

    def tournament(self) -> None:
        """Each table plays to one winner, and the winners meet."""
        books, pk, began = self.books, self.books.rows.counts[Tournament] + 1, self.books.at
        game, field, pool = GAMES[pk % 2], self._arrivals(FIELD, PRICE + FEE), Holder("prize_pool", tournament_id=pk)
        for player in field:
            legs = [(wallet(player), -PRICE - FEE), (pool, PRICE), (Holder("fees", tournament_id=pk), FEE)]
            books.post("entry", [(*leg, "transfer") for leg in legs], f"entry:{pk}:{player}")
        heats = [self._freeze_out(pk, game, field[at : at + TABLE], STACK) for at in range(0, FIELD, TABLE)]
        final = self._freeze_out(pk, game, [heat[0][0] for heat in heats], TABLE * STACK)
        ladder = prizes.prize_list(FIELD * PRICE, FIELD)
        for place, (player, sitting) in enumerate(final + [each for heat in heats for each in heat[1:]], 1):
            prize = ladder[place - 1] if place <= len(ladder) else None
            finish = {"status": "out", "place": place, "prize": prize, "entered_at": began}
            entry = self.add(TournamentEntry, tournament=pk, player=player, sitting=sitting, **finish)
            self.add(Purchase, entry=entry, kind="entry", key=f"entry:{pk}:{player}", price=PRICE, fee=FEE, chips=STACK)
            if prize:
                books.move("prize", pool, wallet(player), prize, f"payout:{entry}")
                self.add(Payout, entry=entry, kind="prize", amount=prize, due_at=books.at, paid_at=books.at)
                self.add(Notice, player=player, key=f"payout:{entry}", text="You won a prize.", created_at=books.at)
        terms = {"buy_in": PRICE, "fee": FEE, "starting_stack": STACK, "rows": json.dumps(self.structure.rows)}
        end = {"entry_count": FIELD, "collected": FIELD * PRICE, "final_prizes": json.dumps(ladder)}
        times = {"status": "finished", "starts_at": began, "started_at": began, "ended_at": books.at}
        self.add(Tournament, name=f"Shootout {pk}", game=game, structure=self.structure.pk, **terms, **end, **times)
        books.log(Action.TOURNAMENT_CREATED, target_id=str(pk))

    def close_day(self, with_stats: bool) -> None:
        for table in self.stats if with_stats else ():
            where = {"table_id": table, "day": str(self.books.day)}
            self.add(DailyStats, **where, **self.stats[table], players=len(self.present[table]))
            for player in self.present[table]:
                self.add(Attendance, **where, player_id=player)
        self.stats.clear()
        self.present.clear()
        self.books.close_day()

    def _freeze_out(self, tournament: int, game: str, players: list[int], stack: int) -> list[tuple[int, int]]:
        """Each player and their sitting, the winner first."""
        table, seated = self.table(f"Shootout {tournament}", game, "tournament"), dict(enumerate(players, 1))
        self.tournament_tables.append((table, tournament, len(self.tournament_tables) % (FIELD // TABLE + 1) + 1))
        hands = stock.freeze_out(game, self.rng.randrange(VARIETY), len(players), stack)
        began = self.books.at
        for hand in hands:
            self.books.tick()
            self._record(hand, table, seated, game, "tournament")
        lasted = sorted(seated, key=lambda seat: -sum(hand.stacks[seat] > 0 for hand in hands))
        return [
            (seated[seat], self._sitting(table, seat, seated[seat], hands[-1].stacks[seat], began, brought=stack))
            for seat in lasted
        ]

    def _record(self, hand: stock.Played, table: int, seated: dict[int, int], game: str, kind: str) -> None:
        self.hands[table] += 1
        where, number = {"table": table, "ended_at": self.books.at, "game": game}, self.hands[table]
        record = hand.record.format(seated, table, number)
        pk = self.add(PlayedHand, **where, number=number, pot=hand.pot, rake=hand.rake, record=record, deck=hand.deck)
        for seat, _, net, cards, outcome in hand.shares:
            self.add(
                HandPlayer, **where, hand=pk, player=seated[seat], kind=kind, cards=cards, outcome=outcome, net=net
            )

    def _sitting(self, table: int, seat: int, player: int, stack: int, began: object, **chips: int) -> int:
        times = {"started_at": began, "ended_at": self.books.at}
        return self.add(Sitting, table=table, seat=seat, player=player, stack=stack, **times, **chips)

    def _arrivals(self, count: int, chips: int) -> list[int]:
        """Newcomers and regulars, with chips. The first regular is in one game in ten."""
        new = self.players[self.arrived : min(self.newcomers, self.arrived + count - 2)]
        self.arrived += len(new)
        keenest = self.players[: self.rng.random() < 0.1]
        players = list(dict.fromkeys([*keenest, *new, *self.rng.sample(self.regulars, count)]))[:count]
        for player in players:
            self.books.fund(player, chips, self.rng.choice(["cash", "card"]))
        return players
