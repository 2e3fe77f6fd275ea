"""Telling a row that adds up others from a player whose balance happens to equal their sum."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from .cells import ListedPlayer

TOTAL = re.compile(r"(grand|sub)?(totals?|totale|totaal|totalt)|sum|(zwischen|gesamt)?summe|(ins)?gesamt")
HINT = re.compile(
    rf"{TOTAL.pattern}|ttl|somme|toplam|razem|celkem|all|alle|tous|todos|tutti|everyone|everybody|overall|combined|"
    "balances?|saldo|members|players|accounts|chips|club"
)
HINT_OR_NAME = re.compile("tot|suma|summa|somma|soma|net")
MANY = 5  # balances, whose sum a player is unlikely to have by chance


def says_total(username: str, email: str, name: str) -> bool:
    """Whether the row's label alone marks it as a total."""
    words = _words(username)
    if "@" in email or not (TOTAL.fullmatch("".join(words)) or (" " in username and any(map(TOTAL.fullmatch, words)))):
        return False
    return not name or " " in username or any(map(HINT.fullmatch, _words(name)))


def find(people: Sequence[ListedPlayer]) -> dict[int, bool]:
    """Finds the rows that may be totals. The value is True for one that is certain enough to refuse."""
    funded = [each for each in people if each.balance]
    found = {each.row: False for each in funded if not each.email and any(map(TOTAL.fullmatch, _words(each.username)))}
    traits = Counter(trait for each in funded for trait in _traits(each))
    usual = {trait for trait, count in traits.items() if count > len(funded) / 2}
    rows = {each.row for each in people}
    for each, terms, at_edge in [*_sums_of_all(funded), *_sums_of_runs(funded), *_sums_of_runs(funded[::-1])]:
        set_apart = not rows & {each.row - 1, each.row + 1}
        is_odd = set_apart or bool(usual - _traits(each))
        alone_without_email = not each.email and traits["email"] == len(funded) - 1
        is_person = _has_own_name(each) if alone_without_email else _is_person(each, terms)
        is_unlikely = at_edge and not is_person and terms > 1
        if is_unlikely or (_is_labeled(each) and not each.email):
            found[each.row] = True
        elif is_odd or (at_edge and terms > 1):
            found.setdefault(each.row, False)
    return found


def _sums_of_all(funded: Sequence[ListedPlayer]) -> Iterator[tuple[ListedPlayer, int, bool]]:
    """Sorting a sheet can leave its total anywhere."""
    total, terms = sum(each.balance for each in funded), len(funded) - 1
    for each in funded:
        if 2 * each.balance == total:
            yield each, terms, terms >= MANY or each in (funded[0], funded[-1])


def _sums_of_runs(funded: Sequence[ListedPlayer]) -> Iterator[tuple[ListedPlayer, int, bool]]:
    """Each row that adds up those since the last such row, or all before it, and whether the list ends with one."""
    sums: list[tuple[ListedPlayer, int]] = []
    run = run_terms = total = terms = 0
    for each in funded:
        count = run_terms if each.balance == run else terms if each.balance == total else 0
        if not each.email and (count > 0 if _is_labeled(each) else count > 1 and not _is_person(each, count)):
            sums.append((each, count))
            run = run_terms = 0
        else:
            run, run_terms, total, terms = run + each.balance, run_terms + 1, total + each.balance, terms + 1
    return ((each, count, not run) for each, count in sums)


def _is_labeled(row: ListedPlayer) -> bool:
    words = _words(row.username) + _words(row.name)
    return any(map(HINT.fullmatch, words)) or (not _has_own_name(row) and any(map(HINT_OR_NAME.fullmatch, words)))


def _is_person(row: ListedPlayer, terms: int) -> bool:
    return bool(row.email) or _has_own_name(row) or (_is_capitalized(row.name) and terms < MANY)


def _has_own_name(row: ListedPlayer) -> bool:
    """Whether the username comes from the name, as cy or croe does from Cy Roe."""
    words = _words(row.name)
    return len(words) > 1 and _is_capitalized(row.name) and any(word in row.username.casefold() for word in words)


def _is_capitalized(name: str) -> bool:
    words = name.split()
    return bool(words) and not (words[0][0].islower() or words[-1][0].islower())


def _traits(row: ListedPlayer) -> set[str]:
    traits = {"email": row.email, "name": _is_capitalized(row.name), "lower case": row.username[0].islower()}
    return {trait for trait, value in traits.items() if value}


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text[:100]).casefold())
