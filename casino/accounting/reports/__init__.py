from .base import Column, Report
from .cage import Cash, Exceptions
from .ledger import LiabilityProof, TrialBalance
from .players import RollForward
from .profit import ProfitAndLoss
from .receivables import Receivables
from .revenue import ByGame, ByTable, ByTournament

__all__ = ["REPORTS", "Column", "LiabilityProof", "Report"]

REPORTS: dict[str, type[Report]] = {
    report.slug: report
    for report in (
        ProfitAndLoss,
        TrialBalance,
        LiabilityProof,
        RollForward,
        Receivables,
        ByTable,
        ByGame,
        ByTournament,
        Cash,
        Exceptions,
    )
}
