"""Rules, search, self-play and matches for the board game Pathogen, with our network or yours.

>>> import pathozero as pz
>>> position = pz.Position.start(seed=1)
>>> choice = pz.Player("net:nodes=100").choose(position)
>>> position.after(choice.move).mover
'doctor'
"""

# Nothing here may import numpy at once: its threads would take the signals of the command.
from ._arena import MatchResult, Rating, Ratings, evaluate, match, rate
from ._loader import Batch, Loader, Source, read_samples
from ._native import VERSION, Encoding, Model, Move, Position, Record, Sample, ShardWriter, Turn
from ._network import Network
from ._players import Analysis, Candidate, Choice, Player, Proof
from ._solver import Solution, Verdict, prove, solve
from ._training import Totals, run, selfplay, train

__version__ = VERSION

__all__ = [
    "Analysis",
    "Batch",
    "Candidate",
    "Choice",
    "Encoding",
    "Loader",
    "MatchResult",
    "Model",
    "Move",
    "Network",
    "Player",
    "Position",
    "Proof",
    "Rating",
    "Ratings",
    "Record",
    "Sample",
    "ShardWriter",
    "Solution",
    "Source",
    "Totals",
    "Turn",
    "Verdict",
    "evaluate",
    "match",
    "prove",
    "rate",
    "read_samples",
    "run",
    "selfplay",
    "solve",
    "train",
]
