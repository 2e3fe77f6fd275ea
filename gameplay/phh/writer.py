"""The record of a finished hand."""

from collections.abc import Mapping
from datetime import datetime

from msgspec import json

from gameplay.engine import Cards, Hand, Result, Stakes

AFTER_STAKES = "starting_stacks"  # the fields before this one are the game, the ante and the bets
HAS_DROP = "\n_drop = "  # only in the record of a hand with a drop in place of a rake


def write(
    hand: Hand,
    result: Result,
    *,
    names: Mapping[int, str],
    table: str,
    number: int,
    shown: Mapping[int, Cards] | None = None,
    at: datetime | None = None,
) -> str:
    """Names every card that `hand` does. Where it hides some, `shown` has the showdown. Both mappings are by seat."""
    stakes, seats = hand.stakes, list(hand.players)
    return (
        f'variant = "{stakes.betting.phh_letter}{stakes.variant.phh_code}"\n'
        "ante_trimming_status = true\n"
        f"antes = {[stakes.ante] * len(seats)}\n"
        f"blinds_or_straddles = {[0] * len(seats)}\n"
        f"{_bets(stakes)}\n"
        f"starting_stacks = {[player.starting_stack for player in hand.players.values()]}\n"
        f"actions = {_toml(actions(hand, shown))}\n"
        f"{_when(at) if at else ''}"
        f"table = {_toml(table)}\n"
        f"hand = {number}\n"
        f"seats = {seats}\n"
        f"players = {_toml([names[seat] for seat in seats])}\n"
        f"finishing_stacks = {[result.stacks[seat] for seat in seats]}\n"
        f"{_house_rule(stakes, len(seats))}\n"
        f"_rake = {result.rake}\n"
    )


def actions(hand: Hand, shown: Mapping[int, Cards] | None = None) -> list[str]:
    labels = {seat: f"p{position}" for position, seat in enumerate(hand.players, 1)}
    lines = []
    for seat, player in hand.players.items():
        discards = player.discards or ()
        lines.append(f"d dh {labels[seat]} {''.join(player.cards[: 5 - len(discards)] + discards)}")
    for action in hand.log:
        label, player = labels[action.seat], hand.players[action.seat]
        match action.kind:
            case "check" | "call":
                lines.append(f"{label} cc")
            case "fold":
                lines.append(f"{label} f")
            case "bet" | "raise":
                lines.append(f"{label} cbr {action.amount}")
            case "draw" if player.discards:
                lines.append(f"{label} sd {''.join(player.discards)}")
                lines.append(f"d dh {label} {''.join(player.cards[-action.amount :])}")
            case "draw":
                lines.append(f"{label} sd")
            case "declare":
                lines.append(f"{label} dc {player.declaration}")
    shown = shown or {seat: hand.players[seat].cards for seat in hand.shown}
    return lines + [f"{labels[seat]} sm {''.join(cards)}" for seat, cards in shown.items()]


def _when(at: datetime) -> str:
    return (
        f"time = {at:%H:%M:%S}\ntime_zone = {_toml(str(at.tzinfo))}\n"
        f"day = {at.day}\nmonth = {at.month}\nyear = {at.year}\n"
    )


def _bets(stakes: Stakes) -> str:
    if stakes.betting.fixed_wagers:
        return f"small_bet = {stakes.min_bet}\nbig_bet = {stakes.big_bet}"
    return f"min_bet = {stakes.min_bet}"


def _house_rule(stakes: Stakes, players: int) -> str:
    if stakes.drops:
        return f"_drop = {stakes.drop_for(players)}\n_drop_before_draw = {stakes.drop_for(players, drew=False)}"
    return f"_rake_basis_points = {stakes.rake_basis_points}\n_rake_cap = {stakes.rake_cap}"


def _toml(text: str | list[str]) -> str:
    """JSON's strings are TOML's too, except that TOML also wants DEL escaped."""
    return json.encode(text).decode().replace("\x7f", "\\u007f")
