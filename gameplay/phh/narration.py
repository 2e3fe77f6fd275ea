"""A replayed hand, in words."""

from collections.abc import Iterator, Mapping

from gameplay.engine import NO_LIMIT, Award, Cards, Hand, Pot, Result, high, low, wording

from .replayer import Replay

VERBS = {"fold": "folds", "check": "checks", "call": "calls {}", "bet": "bets {}", "raise": "raises to {}"}
HALVES = {"high": "for high", "low": "for low", "both": "both ways", "uncontested": "uncontested"}

Names = Mapping[int, str]
Section = tuple[str, str]  # a heading and one line under it


def tell(played: Replay) -> Iterator[str]:
    """Names and titles are passed on as the record has them."""
    record = played.record
    players = record.players or [""] * len(record.starting_stacks)
    names = {seat: f"{name} (p{seat})" if name else f"p{seat}" for seat, name in enumerate(players, 1)}
    yield from _header(played)
    sections = [*_deal(played, names), *_actions(played, names)]
    if played.result:
        sections += [*_showdown(played.hand, names), *_pots(played.hand, played.result, names)]
    current = ""
    for heading, line in sections:
        if heading != current:
            yield (current := heading)
        yield f"  {line}"
    if played.refusal:
        position, reason = played.refusal
        yield f'Action {position}, "{record.actions[position - 1][:80]}", is refused: {reason}'
    elif not played.result:
        yield f"Unfinished: {played.waiting_for}"


def _header(played: Replay) -> Iterator[str]:
    record, stakes = played.record, played.hand.stakes
    if record.title:
        yield record.title
    place = {"table": record.table, "hand": record.hand}
    if where := ", ".join(f"{word} {value}" for word, value in place.items() if value):
        yield f"Recorded as {where}"
    terms = [f"ante {stakes.ante}"]
    if stakes.betting is not NO_LIMIT:
        terms.insert(0, wording.limit(stakes).lower())
    if not stakes.big_bet:
        terms.append(f"minimum bet {stakes.min_bet}")
    if stakes.rake_basis_points:
        terms.append(f"rake {stakes.rake_basis_points / 100:g}% up to {stakes.rake_cap}")
    if stakes.drops:
        terms.append(f"drop {record.drop}, or {record.drop_before_draw} before the draw")
    yield f"{stakes.variant.name}: {', '.join(terms)}"


def _deal(played: Replay, names: Names) -> Iterator[Section]:
    record = played.record
    players = zip(names.values(), record.starting_stacks, record.antes_paid, played.dealt, strict=False)
    for name, stack, ante, cards in players:
        yield "Deal", f"{name} antes {ante} of {stack} and is dealt {_cards(cards)}"


def _actions(played: Replay, names: Names) -> Iterator[Section]:
    betting = "First betting round"
    for action in played.hand.log:
        name, player = names[action.seat], played.hand.players[action.seat]
        if action.kind == "draw":
            betting = "Second betting round"
            if player.discards:
                draws = f" and draws {_cards(played.drawn[action.seat])}" if action.seat in played.drawn else ""
                yield "Draw", f"{name} discards {_cards(player.discards)}{draws}"
            else:
                yield "Draw", f"{name} stands pat"
        elif action.kind == "declare":
            yield "Declare", f"{name} declares {player.declaration}"
        else:
            yield betting, f"{name} {VERBS[action.kind].format(action.amount)}"


def _showdown(hand: Hand, names: Names) -> Iterator[Section]:
    for seat in hand.shown:
        cards = hand.players[seat].cards
        yield "Showdown", f"{names[seat]} shows {_cards(cards)}. High: {high(cards).name}. Low: {low(cards).name}"


def _pots(hand: Hand, result: Result, names: Names) -> Iterator[Section]:
    if hand.returned:
        seat, chips = hand.returned
        yield "Uncalled", f"{names[seat]} takes back {chips}"
    fee = wording.fee_name(hand.stakes).lower()
    for number, pot in enumerate(result.pots):
        title = f"Side pot {number}" if number else "Main pot" if len(result.pots) > 1 else "Pot"
        heading = f"{title}: {pot.amount}" + (f", less {pot.rake} {fee}" if pot.rake else "")
        yield from ((heading, line) for line in _awards(pot, names))
    for seat, stack in result.stacks.items():
        yield "Finishing stacks", f"{names[seat]} has {stack} ({stack - hand.players[seat].starting_stack:+})"


def _awards(pot: Pot, names: Names) -> Iterator[str]:
    if pot.note:
        yield pot.note
    for seat in pot.failed:
        yield f"{names[seat]} declared both and gets nothing"
    for award in pot.awards:
        yield f"{names[award.seat]} wins {award.amount} {HALVES[award.half]}{_reasons(award)}"


def _reasons(award: Award) -> str:
    return (
        (f" with {award.hand}" if award.hand else "")
        + (f"; the joker is {award.joker}" if award.joker else "")
        + ("; that includes an odd chip" if award.odd_chips else "")
    )


def _cards(cards: Cards) -> str:
    return " ".join(cards)
