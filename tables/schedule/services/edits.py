"""The one way in which a series or its dates change: lock them, change them in memory, and apply the plan."""

from collections.abc import Collection, Sequence
from copy import copy
from dataclasses import dataclass, field
from datetime import datetime, timedelta, tzinfo

from django.db.models import Q
from django.template.defaultfilters import pluralize
from django.utils.text import get_text_list

from casino.clock import room_time
from casino.core import formats
from casino.core.errors import Invalid, Refused
from casino.players.actors import Actor
from tables.attendance import answers
from tables.changes_in_words import changes_in_words
from tables.models import Table
from tables.tournaments.directing.notices import in_words

from .. import planning
from ..models import ScheduledGame, Series
from ..planning import Status
from . import chat_posts, games, tournaments


class NeedsConsent(Refused):
    """The change would call off dates for which players have signed up."""

    def __init__(self, lost: list[ScheduledGame]) -> None:
        counts = [(days_in_words([game]), games.sign_ups(game)) for game in lost]
        dates = get_text_list([f"{day} ({count} sign-up{pluralize(count)})" for day, count in counts], "and")
        super().__init__(f"This calls off {dates}. Those players will be told.")
        self.game_ids = [game.pk for game in lost]


@dataclass
class Changes:
    changed: bool = False
    told: set[int] = field(default_factory=set)  # players
    called_off: list[ScheduledGame] = field(default_factory=list)
    left_alone: list[str] = field(default_factory=list)  # a sentence for each date that did not follow its series

    @property
    def told_in_words(self) -> str:
        return (
            f"{formats.number(len(self.told))} player{pluralize(len(self.told), ' has,s have')} been told."
            if self.told
            else ""
        )


class Edit:
    """Needs a transaction. It locks the series, then its games, then their tournaments."""

    def __init__(self, series_id: int, actor: Actor, now: datetime | None = None) -> None:
        self.series = Series.objects.select_for_update(no_key=True).get(pk=series_id)
        self.actor, self.now = actor, now or room_time.now()
        lately = self.now - timedelta(days=2)
        current = Q(status=Status.PLANNED) | Q(date__gte=lately.date()) | Q(starts_at__gte=lately)
        self.games = list(self.series.games.filter(current).select_for_update(no_key=True).order_by("pk"))
        for game in self.games:
            tournaments.catch_up(game)
        self.series.follow_one_off(self.to_come)
        self.old, self._before = copy(self.series), {game.pk: game.as_planned for game in self.games}

    @property
    def to_come(self) -> list[ScheduledGame]:
        return [game for game in self.games if game.is_to_come(self.now)]

    def apply(self, consent: Collection[int] | None = None) -> Changes:
        """Saves everything, and tells each date's players once. With `consent`, no other game may lose sign-ups."""
        series, rule, changes = self.series, self.series.rule, Changes()
        if not series.weekdays and not series.ended:
            self._place_one_off()
        planned = planning.plan(rule, self.old.rule, [game.as_planned for game in self.games], self.now)
        self.games += [ScheduledGame(series=series) for _ in planned[len(self.games) :]]
        for game, plan in zip(self.games, planned, strict=True):
            game.date, game.status = plan.date, plan.status
            game.starts_at, game.closes_at = plan.starts_at, plan.closes_at
        in_order = sorted(self.games, key=lambda game: game.starts_at)
        changes.called_off = [game for game in in_order if game.is_off and self._was(game).status == Status.PLANNED]
        lost = [game for game in changes.called_off if games.sign_ups(game)]
        if consent is not None and any(game.pk not in consent for game in lost):
            raise NeedsConsent(lost)
        for game in in_order:
            self._carry_out(game, changes)
        goes_on = series.weekdays and rule.covers(rule.horizon(self.now) + timedelta(days=1))
        series.due_at = self.now.timestamp() + room_time.DAY if goes_on else None
        series.save()
        chat_posts.changed(self.old, series, [(self._was(game), game) for game in in_order])
        return changes

    def _was(self, game: ScheduledGame) -> planning.Date:
        return self._before.get(game.pk) or game.as_planned

    def _place_one_off(self) -> None:
        """A one-off with a new date is the same game, with the same players and the same entry in their calendars."""
        day = self.series.first_date
        same_date = [game for game in self.games if game.date == day]
        its_own = [game for game in self.to_come if not self.old.weekdays or game.day == day]
        for game in (its_own or [game for game in same_date if game.status in planning.CHANGEABLE])[:1]:
            game.date = game.date if same_date else day
            if (span := self.series.rule.span(day))[0] > self.now:
                (game.starts_at, game.closes_at), game.moved = span, game.date != day

    def _carry_out(self, game: ScheduledGame, changes: Changes) -> None:
        was, series = self._was(game), self.series
        if game.status != was.status:
            game.why_off = self._why_off(game)
        game.reminded &= (game.starts_at, game.status) == (was.starts_at, was.status)
        if game.pk and game.status in planning.CHANGEABLE:
            times = [(each.status, each.starts_at, each.closes_at) for each in (was, game)]
            if times[0] != times[1] or series.setup != self.old.setup:
                game.revision += 1
                changes.changed = True
                changes.told |= self._tell(game, was)
            if game.is_to_come(self.now) and (reason := self._why_left_alone(game)):
                changes.left_alone.append(f"{days_in_words([game])} {reason}.")
        elif game.is_being_played and (series.rule, series.setup) != (self.old.rule, self.old.setup):
            changes.left_alone.append(self._plays_on(game))
        if not game.pk or game.status in planning.CHANGEABLE:
            games.save(game)

    def _why_off(self, game: ScheduledGame) -> str:
        if game.status == Status.SKIPPED:
            return "The room has canceled this date."
        if self.series.ended:
            return "The room has taken it off the schedule."
        return "This date is no longer on the schedule." if game.is_off else ""

    def _why_left_alone(self, game: ScheduledGame) -> str:
        series, old = self.series, self.old
        if (series.starts, series.first_date) != (old.starts, old.first_date) and not series.weekdays:
            if game.is_off or game.is_sit_and_go:
                return "is still skipped" if game.is_off else "is still a sit-and-go"
        elif series.starts != old.starts and not game.is_off:
            if game.is_sit_and_go:
                return "is still a sit-and-go"
            if game.starts_at != series.rule.span(game.day)[0]:
                why = "it was moved" if game.moved else f"{formats.when(series.starts)} has passed"
                return f"stays at {formats.when(game.starts_at, 'time', series.zone)}, since {why}"
        own = tournaments.own_settings(game, [name for name in series.setup if series.setup[name] != old.setup[name]])
        return f"keeps its own {get_text_list(own, 'and')}" if own and not game.is_off else ""

    def _plays_on(self, game: ScheduledGame) -> str:
        until = f" until {formats.when(game.closes_at, 'time', self.series.zone)}" if game.closes_at else ""
        plays_on = f"plays on unchanged{until}"
        if self.series.is_cash and self.series.private != self.old.private:
            plays_on = f"is {'now' if self.series.private else 'no longer'} private. Otherwise it {plays_on}"
        return f"{days_in_words([game])} has started, and {plays_on}."

    def _tell(self, game: ScheduledGame, was: planning.Date) -> set[int]:
        if game.tournament:
            try:
                return tournaments.apply_plan(game, self.actor)
            except Invalid as refusal:
                day = days_in_words([game])
                raise Invalid({name: f"{day}: {' '.join(said)}" for name, said in refusal.fields.items()}) from None
        if not self.series.is_cash or (game.is_off and was.status != Status.PLANNED):
            return set()
        told = games.tell(game, lambda zone: self._news(game, was, zone))
        if game.starts_at != was.starts_at and not game.is_off:
            told |= answers.ask_again(game)
        if not game.is_off and (reserved := game.reservations.count()) > self.series.setup["seats"]:
            day = days_in_words([game])
            raise Invalid({"seats": f"{reserved} seats are already reserved for {day}, so its table needs that many."})
        return told

    def _news(self, game: ScheduledGame, was: planning.Date, zone: tzinfo) -> str:
        if was.status != Status.PLANNED:
            return f"{games.title(game, zone)} is back on. Your seat is still reserved: say Out if you cannot come."
        known_as = f"{self.old} on {in_words(was.starts_at, zone)}"
        if game.is_off:
            return f"{known_as} is called off. {game.why_off}"
        assert game.closes_at and was.closes_at
        shift, old, new = game.starts_at - was.starts_at, self.old.setup, self.series.setup
        sentences = [
            f"{known_as} has moved to {in_words(game.starts_at, zone)}." if shift else f"{known_as} has changed.",
            f"It now closes at {formats.when(game.closes_at, 'time', zone)}."
            * (game.closes_at != was.closes_at + shift),
            changes_in_words(Table(**old), Table(**new), [name for name in new if new[name] != old.get(name)]),
            "Your seat is still reserved.",
        ]
        return " ".join(filter(None, sentences))


def days_in_words(some: Sequence[ScheduledGame], most: int = 1) -> str:
    """Names the first few, and counts the rest."""
    days = [formats.when(game.day, "long_day") for game in some[:most]]
    return get_text_list([*days, f"{len(some) - most} more"] if some[most:] else [*days], "and")
