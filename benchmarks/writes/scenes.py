"""One round of writes. Each scene can be played again in the same room."""

from . import cage, games, people, sockets, upkeep

SCENES = [
    people.joining,
    people.importing,
    people.pushing,
    people.group_chats,
    people.summary,
    games.scheduling,
    games.private_games,
    games.short_of_chips,
    games.bounties,
    games.seasons,
    sockets.commands,
    cage.markers,
    cage.issuing,
    cage.settling,
    cage.compensation,
    cage.api,
    upkeep.backup,
    upkeep.commands,
]
