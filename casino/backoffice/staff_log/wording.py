"""Turning log entries into sentences with links."""

import re
from collections.abc import Sequence
from string import Formatter
from typing import NamedTuple

from django.urls import reverse
from django.utils.html import format_html, format_html_join

from casino.auditlog.actions import Action
from casino.auditlog.log import WITHHELD
from casino.auditlog.models import LogEntry
from casino.core import formats
from casino.players.models import Player
from casino.room.models import Room

from . import targets, values
from .sentences import SENTENCES
from .targets import Link, Ref
from .values import Phrase

BRACKETS = re.compile(r"\[(.*?)\]")
SLOT = re.compile(r"\{(?:old_)?(\w+)")
HANDS = {"hand": "table", "corrects_hand": "corrects_table"}  # each hand's number, and where its table is
# By the rest of any sentence that has no slot for them.
IMPLIED = {"status", "once_resumed", "paused", "drained", "muted", "shown", "id", "app", "chips"}


class Row(NamedTuple):
    entry: LogEntry
    sentence: str  # HTML
    details: str  # HTML: the logged values that the sentence leaves out


def rows(entries: Sequence[LogEntry], reader: Player) -> list[Row]:
    room = Room.current()
    worded = [Wording(entry, room) for entry in entries]
    phrases = [(each.sentence(), each.details()) for each in worded]
    refs = (piece for pair in phrases for phrase in pair for piece in phrase if isinstance(piece, Ref))
    links = targets.links(refs, reader)

    def html(phrase: Phrase) -> str:
        pieces = (links[piece] if isinstance(piece, Ref) else piece for piece in phrase)
        return format_html_join("", "{}", ([_html(piece)] for piece in pieces))

    return [Row(entry, *map(html, pair)) for entry, pair in zip(entries, phrases, strict=True)]


def is_whole(entry: LogEntry) -> bool:
    """Whether it has every value that its sentence needs. If not, only its action's label is said."""
    return bool(Wording(entry, Room.current()).predicate)


def own_words(action: Action) -> str:
    """What its sentence says whatever the values."""
    return re.sub(r"\{.*?\}|[\[|\]]", " ", SENTENCES[action])


def _html(piece: str | Link) -> str:
    if isinstance(piece, str):
        return piece
    return format_html('<a href="{}">{}</a>', piece.url, piece.text) if piece.url else piece.text


class Wording:
    def __init__(self, entry: LogEntry, room: Room) -> None:
        self.entry, self.room, self.action = entry, room, Action(entry.action)
        self.kind = self.action.target_kind
        self.logged = sorted(entry.before | entry.after)
        self.slotted = set(SLOT.findall(SENTENCES[self.action]))
        text = BRACKETS.sub(lambda found: next(filter(self._fill, found[1].split("|")), ""), SENTENCES[self.action])
        self.predicate = self._fill(text)  # None if the entry lacks a value that its sentence needs
        self.said = set(SLOT.findall(text)) if self.predicate else set()

    def sentence(self) -> Phrase:
        who = Ref("player", str(self.entry.actor_id)) if self.entry.actor_id else "The room"
        return [who, " ", *(self.predicate or self._bare()), "."]

    def details(self) -> Phrase:
        """So that nothing which was logged is hidden. It leaves out settings that were empty from the start."""
        before, after = self.entry.before, self.entry.after
        said = self.said | IMPLIED if self.predicate else set()
        if "changes" in said:
            said |= {name for name in self.logged if not values.is_grid(before.get(name) or after.get(name))}
        names = [name for name in self.logged if name not in said and (before.get(name) or after.get(name))]
        return ["It also records ", *values.listed([self._state(name) for name in names]), "."] if names else []

    def _bare(self) -> Phrase:
        label = self.action.label
        named = [ref for ref in dict.fromkeys(map(self._own, ("target", "player"))) if ref]
        return [label[0].lower() + label[1:], *([": ", *values.listed([[ref] for ref in named])] if named else [])]

    def _fill(self, text: str) -> Phrase | None:
        phrase: Phrase = []
        for literal, slot, form, _ in Formatter().parse(text):
            if not (value := self._slot(slot, form or "") if slot else [""]):
                return None
            phrase += [literal, *value]
        return phrase

    def _own(self, slot: str) -> Ref | None:
        kind, pk = (self.kind, self.entry.target_id) if slot == "target" else ("player", self.entry.player_id)
        return Ref(kind, str(pk)) if pk else None

    def _slot(self, slot: str, form: str) -> Phrase:
        if slot in ("target", "player"):
            return [ref] if (ref := self._own(slot)) else []
        if slot == "changes":
            return values.listed([self._change(name) for name in self.logged if name not in self.slotted])
        name = slot.removeprefix("old_")
        value = (self.entry.after if name == slot else self.entry.before).get(name)
        if value in (None, "", []):
            return []
        if name in HANDS:
            table = self.entry.after.get(HANDS[name], self.entry.target_id)
            return [Link(f"hand #{formats.number(value)}", reverse("hand", args=[table, value]))]
        return values.words_for(self.kind, name, value, self.room, form)

    def _change(self, name: str) -> Phrase:
        sides = self.entry.before.get(name), self.entry.after.get(name)
        unsaid = WITHHELD in sides or any(map(values.is_grid, sides))
        return [f"the {values.name_of(self.kind, name)}", *([] if unsaid else [" ", *self._from_to(name)])]

    def _state(self, name: str) -> Phrase:
        noun, before, after = values.name_of(self.kind, name), self.entry.before, self.entry.after
        if name in before and name in after:
            return [f"a change of the {noun} ", *self._from_to(name)]
        return [*values.words_for(self.kind, name, (before | after)[name], self.room), f" as the {noun}"]

    def _from_to(self, name: str) -> Phrase:
        old, new = (
            values.words_for(self.kind, name, side.get(name), self.room)
            for side in (self.entry.before, self.entry.after)
        )
        return ["from ", *old, " to ", *new]
