"""The scheme as docs/fair-deal.md words it, with none of the code under test."""

from hashlib import sha256, shake_256

CARDS = [rank + suit for rank in "23456789TJQKA" for suit in "cdhs"] + ["Jk"]


def h(*parts):
    return sha256(b"".join(parts)).digest()[:24]


def shuffle(material, items):
    number = int.from_bytes(sha256(material + b"\0").digest() + sha256(material + b"\1").digest(), "big")
    rest, order = list(items), []
    while rest:
        number, index = divmod(number, len(rest))
        order.append(rest.pop(index))
    return order


def listed(by_seat):
    return b"".join(bytes([seat]) + value for seat, value in sorted(by_seat.items()))


class Book:
    def __init__(self, key, seeds, withheld):
        self.seeds, self.withheld = seeds, withheld
        self.cards = [*shuffle(b"deck" + key, CARDS), "--"]
        stream = shake_256(b"salt" + key).digest(54 * 18)
        self.salts = [stream[18 * n : 18 * n + 18] for n in range(54)]
        self.commitment = self.span(0, 54)
        pledges = {seat: h(b"pledge", self.commitment, bytes([seat]), seed) for seat, seed in seeds.items()}
        self.seal = h(b"seal", self.commitment, listed(pledges | withheld))
        self.order = shuffle(b"order" + self.seal + listed(seeds), range(53))

    def span(self, start, end):
        if end - start == 1:
            return h(b"card", self.salts[start], self.cards[start].encode())
        middle = (start + end) // 2
        return h(b"node", self.span(start, middle), self.span(middle, end))

    def reshuffle(self, muck):
        cards = sorted(muck)
        return shuffle(b"muck" + self.salts[53] + self.seal + listed(self.seeds) + "".join(cards).encode(), cards)

    def positions_of(self, seat, draws):
        """`draws` has the number of cards that each seat drew, in order of play."""
        fives = {each: self.order[5 * each - 5 : 5 * each] for each in draws}
        stub = [position for position in self.order if not any(position in five for five in fives.values())]
        before = sum(list(draws.values())[: list(draws).index(seat)])
        return fives[seat] + stub[before : before + draws[seat]]

    def opening(self, positions):
        """Its salts and its hashes."""

        def closed(start, end):
            if not any(start <= position < end for position in positions):
                return self.span(start, end)
            middle = (start + end) // 2
            return closed(start, middle) + closed(middle, end) if end - start > 1 else b""

        return b"".join(self.salts[position] for position in positions), closed(0, 54)
