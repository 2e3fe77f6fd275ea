from typing import Any

from django import template

from casino.players.models import Player

from .. import selectors
from ..models import CashOut

register = template.Library()


@register.filter
def cash_out_label(status: str) -> str:
    return str(CashOut.Status(status).label)


@register.simple_tag
def held_for(player: Player) -> dict[str, Any]:
    cash_outs = list(selectors.pending_cash_outs().filter(player=player))
    corrections = list(selectors.holding_chips().filter(player=player))
    chips = sum(each.chips for each in cash_outs) - sum(each.chips for each in corrections)
    return {"cash_outs": cash_outs, "corrections": corrections, "chips": chips}


@register.inclusion_tag("cashier/player_section.html", takes_context=True)
def cashier_section(context: template.Context, player: Player) -> dict[str, Any]:
    return {
        "player": player,
        "can": context["can"],
        "approvals": selectors.pending_approvals().filter(player=player),
        "receipts": selectors.latest_receipts().filter(player=player)[:5],
    }
