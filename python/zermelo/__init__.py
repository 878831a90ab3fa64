"""Exact answers about two-player games. Each command of `zermelo` is a function here.

>>> import zermelo
>>> zermelo.solve("tictactoe", moves="b2 b1").distance
5
>>> zermelo.value("{2|1}").mean
Fraction(3, 2)
"""

from . import _native
from ._agents import Turn
from ._arrays import Arrays, Chunk, NamedChunk, arrays
from ._design import check, report
from ._documents import go_endgame, payola, tsumego
from ._errors import (
    BadInput,
    ClusterError,
    Damaged,
    Error,
    Exhausted,
    FileError,
    GameError,
    NotStored,
    TooLarge,
)
from ._game import Game, games
from ._grading import Grade, grade
from ._networks import Certificate, Network, endgames, export, map, openings, probe, records, verify
from ._openspiel import OpenSpiel
from ._play import BiddingMatch, Match, play
from ._report import Picture, Report
from ._results import (
    Bid,
    DesignReport,
    GoEndgame,
    Heaps,
    Payola,
    Proper,
    Solution,
    Thermograph,
    Tsumego,
)
from ._rules import Rules
from ._sampling import Sample, sample
from ._server import Server, serve
from ._shapes import Endgames, Ledger, Map, Row, Standing
from ._solving import Solver, cost, perft, review, solve
from ._strategies import bid, efg, proper, proper_strategies
from ._values import Calculator, Value, economist, heaps, tabulate, thermograph, value

__version__ = _native.VERSION

__all__ = [
    "Arrays",
    "BadInput",
    "Bid",
    "BiddingMatch",
    "Calculator",
    "Certificate",
    "Chunk",
    "ClusterError",
    "Damaged",
    "DesignReport",
    "Endgames",
    "Error",
    "Exhausted",
    "FileError",
    "Game",
    "GameError",
    "GoEndgame",
    "Grade",
    "Heaps",
    "Ledger",
    "Map",
    "Match",
    "NamedChunk",
    "Network",
    "NotStored",
    "OpenSpiel",
    "Payola",
    "Picture",
    "Proper",
    "Report",
    "Row",
    "Rules",
    "Sample",
    "Server",
    "Solution",
    "Solver",
    "Standing",
    "Thermograph",
    "Tsumego",
    "TooLarge",
    "Turn",
    "Value",
    "arrays",
    "bid",
    "check",
    "cost",
    "economist",
    "efg",
    "endgames",
    "export",
    "games",
    "go_endgame",
    "grade",
    "heaps",
    "map",
    "openings",
    "payola",
    "perft",
    "play",
    "probe",
    "proper",
    "proper_strategies",
    "records",
    "report",
    "review",
    "sample",
    "serve",
    "solve",
    "tabulate",
    "thermograph",
    "tsumego",
    "value",
    "verify",
]
