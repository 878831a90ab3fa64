"""The engine's reports and options. `.ci/types` writes this file from the Rust types; don't edit it."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction
from os import PathLike
from typing import Literal, TypeAlias, TypedDict

from ._report import Report

Exact: TypeAlias = Fraction
ExactOrInfinite: TypeAlias = Fraction | float
FilePath: TypeAlias = str | PathLike[str]
Probability: TypeAlias = Fraction | Literal["*"]
Score: TypeAlias = int | Fraction


class AdjustmentAdvice(Report):
    """One retreat, build or removal."""

    choices: list[AdjustmentChoice]
    """All that were weighed, from the best."""
    order: str
    """The order to send."""


class AdjustmentChoice(Report):
    """An order that could be given instead."""

    extra_cost: Exact
    """How much more the fights that follow it cost than those that follow the best."""
    order: str
    """The order."""


class AtTax(Report):
    """A game at one tax."""

    activation_temperature: Exact | None
    """If it is dormant, the next lower tax at which it is active, if any."""
    active: bool
    """Whether there is a hill, or the mast touches a scaffold."""
    left: Exact
    """The left wall there: the result if Left may move first."""
    left_line: list[LineMove]
    """Left's best line; empty if he does better to pass."""
    right: Exact
    """The right wall."""
    right_line: list[LineMove]
    """Likewise."""
    tax: Exact
    """The tax."""


class Auction(Report):
    """How an auction went."""

    bids: BidPairUint64
    """The bids."""
    winner: Player
    """Who has paid, and chooses the move. In a tie it is he who held the marker."""


class BidCoins(Report):
    """A bid in whole coins."""

    after_tie: BidMove | None
    """What to do instead after a tie, if the marker's changing hands calls for something else."""
    choice: BidMove
    """What to choose on winning with it."""
    coins: int
    """The bid."""
    if_told: BidMove | None
    """In `own` mode, the move to make on losing the auction and being told to move, if not `choice`."""


class BidMoney(Report):
    """The whole coins that each player holds. It reads from `A:B`."""

    first: int
    """The first player's coins."""
    marker: Player
    """Who holds the marker. He wins a tied auction, and then hands it over."""
    second: int
    """The second player's coins."""


class BidMove(Report):
    """What the winner of an auction chooses."""

    move: str | None
    """The move. If the opponent is told to move in `own` mode, it is his best, or none if he has none."""
    mover: Player
    """The side that moves."""
    position: str
    """The position after it."""


class BidNode(Report):
    """A node of the pruned tree."""

    bids: BidPairDouble | None
    """The bids, as parts of each player's own account, unless this is an honorary leaf."""
    critical: bool
    """Whether one of its two percentages is the highest in the tree."""
    decided: Player | None
    """At an honorary leaf, where the share is 0 or 1, the player who prevails."""
    high: float
    """The share is proved to be at most this."""
    low: float
    """The share is proved to be at least this."""
    moves: BidPairBidMove | None
    """What each player should choose on winning the auction, unless the game is over."""
    number: int
    """The root is 1."""
    position: str
    """The position."""
    ratio: ExactOrInfinite | None
    """The second player prevails with more than this many times the first player's money. It is known when the share is."""
    reached_by: BidMove | None
    """The choice that leads here, unless it is the root."""
    rough: bool
    """Whether the bounds are too loose for the bids and the moves to be trusted."""
    share: Exact | None
    """The part of all the money that the first player must exceed, if it is known exactly."""


class BidPairBidMove(Report):
    """One thing for each player."""

    first: BidMove
    """X's."""
    second: BidMove
    """O's."""


class BidPairNullableBidCoins(Report):
    """One thing for each player."""

    first: BidCoins | None
    """X's."""
    second: BidCoins | None
    """O's."""


class BidPairDouble(Report):
    """One thing for each player."""

    first: float
    """X's."""
    second: float
    """O's."""


class BidPairUint64(Report):
    """One thing for each player."""

    first: int
    """X's."""
    second: int
    """O's."""


class BidProspect(Report):
    """How the game stands with given purses."""

    bids: BidPairNullableBidCoins
    """The bids. If the game was solved, only the player who prevails has one."""
    exact: bool
    """Whether the game in whole coins was solved. If not, all of this is approximate: it is rounded from the game in which money divides without end."""
    prevails: Player | None
    """Who can force his goal. It is none if neither can, or if the approximation can't tell."""
    purses: BidMoney
    """The purses."""


class BidReport(Report):
    """The answer for one position, on given terms."""

    bids: BidPairDouble | None
    """The bids, as parts of each player's own account, unless this is an honorary leaf."""
    closed: bool
    """Whether the bounds on the share are within 10⁻⁹ of each other."""
    decided: Player | None
    """At an honorary leaf, where the share is 0 or 1, the player who prevails."""
    goal: BidGoal
    """The first player's goal."""
    high: float
    """The share is proved to be at most this."""
    loops: bool
    """Whether a position can recur."""
    low: float
    """The share is proved to be at least this."""
    mode: BidMode
    """What is auctioned."""
    money: BidProspect | None
    """How the game stands with the purses, if any were given."""
    moves: BidPairBidMove | None
    """What each player should choose on winning the auction, unless the game is over."""
    position: str
    """The position."""
    positions: int
    """The positions that play can reach, with rotations and reflections counted as one."""
    ratio: ExactOrInfinite | None
    """The second player prevails with more than this many times the first player's money. It is known when the share is."""
    rough: bool
    """Whether the bounds are too loose for the bids and the moves to be trusted."""
    seconds: float
    """The time taken."""
    share: Exact | None
    """The part of all the money that the first player must exceed, if it is known exactly."""
    tax: Exact
    """The part of a winning bid that goes to the bank."""
    tree: BidTree | None
    """The pruned tree, if it was asked for."""


class BidTree(Report):
    """Best play as a tree. Node N keeps two daughters: 2N, the first player's choice, and 2N + 1, the second's. It prints as an outline."""

    complete: bool
    """Whether every line ends at an honorary leaf, and none at the depth asked for."""
    nodes: list[BidNode]
    """The nodes, in the order of their numbers."""


class Budget(Report):
    """What the plans can spend, beside the balance."""

    balance: Exact | None
    """The silver that we have, if the file says."""
    most_spent: Exact
    """The most that the exact bids can take, however the auctions go."""
    premium: ExactOrInfinite
    """What each piece of silver is reckoned to cost so that the balance lasts: 1 unless short."""
    shares: list[TheatreShare]
    """What each theatre gets."""
    short: bool
    """Whether it is less than `most_spent`. The sheet then keeps to `shares`."""


class ByPly(Report):
    """The counts of `Map`, over the positions first reached at each ply."""

    blue: list[int]
    draws: list[int]
    green: list[int]
    leaves: list[int]
    losses: list[int]
    margin: list[float]
    red: list[int]
    wins: list[int]


class CentreAdvice(Report):
    """The fight for one centre, if it had all the units to itself."""

    bid: Exact | None
    """This season's total."""
    cost: Exact | None
    """What the fight costs."""
    exact: bool
    """Whether no plan costs less."""
    kind: TheatreKind
    """Whether we would take it or hold it."""
    name: str
    """The centre."""
    opponent: str
    """Whom we would fight."""
    stake: Exact
    """What it costs to end the year without it."""
    theatre: str | None
    """The theatre that has it. An attack has none if it is hopeless, or its units do better elsewhere."""


class Certified(Report):
    """What a certificate proves, from the side of the player to move."""

    bytes: int
    """The size of the file."""
    game: str
    """The game's full name, or the kind of the game file that the certificate holds."""
    lower: Score | None
    """The score that the mover's strategy forces, if it has one."""
    mover: Player
    """The player to move."""
    outcome: Outcome
    """The result of best play."""
    position: str
    """The position that it is of."""
    positions: int
    """The positions that the checker came to, each time that it did."""
    score: Score | None
    """The score, if it has a strategy for each side and they meet."""
    seconds: float
    """The time taken to write it, or to check it."""
    stored: int
    """Those of them whose scores are a library's."""
    upper: Score | None
    """The score to which the opponent's strategy holds the mover, if it has one."""


class CertifiedPosition(Report):
    """What a certificate says of one position, from the side of the player to move."""

    best: str | None
    """The move of the mover's strategy."""
    lower: Score | None
    """The score is at least this, if the mover's strategy covers the position."""
    mover: Player
    """The player to move."""
    outcome: Outcome
    """The result of best play, if the bounds tell it."""
    position: str
    """The position."""
    score: Score | None
    """The score, if the bounds meet."""
    upper: Score | None
    """The score is at most this, if the opponent's does."""


class CheapestMistake(Report):
    """Of the opponent's first mistakes below a move, one that gains the least on average."""

    chance: Probability
    """The probability that the strategy follows the line, once the move is played."""
    cost: Score
    """What it gives up."""
    gain: Exact
    """The cost times the chance. A move's probability is in inverse proportion to this."""
    line: list[str] | None
    """The play between the move and the mistake, unless it takes over 200 plies."""
    move: str
    """The mistake."""
    position: str
    """Where the mistake is made. Without a `line`, it may be a rotation or a reflection."""


class Check(Report):
    """What random play shows of a game. It says little about best play."""

    branching: float
    """The mean number of legal moves."""
    draws: int
    """Those that ended in a draw."""
    first_wins: int
    """Those that the first player won."""
    game: str
    """See `Game::name`."""
    games: int
    """How many games were played."""
    longest: int | None
    """The plies of the longest game that ended."""
    moves: list[str]
    """The legal moves there."""
    position: str
    """The position that the games start from."""
    second_wins: int
    """Those that the second player won."""
    shortest: int | None
    """The plies of the shortest game that ended."""
    symmetries: int | None
    """How many symmetries a rule file's game has, counting the identity."""
    title: str | None
    """The `name` in a rule file."""
    unfinished: int
    """Those given up after 1,000 plies."""
    warnings: list[CheckWarning]
    """What looks wrong."""


class CheckWarning(Report):
    """Something that may be a mistake in a game's rules."""

    line: int | None
    """The line of the file, if one is to blame."""
    message: str
    """What looks wrong."""


class Cost(Report):
    """The leaves that each search visits. In random order they are means."""

    alphabeta: float
    """By alpha-beta."""
    fewest: int
    """The formula for alpha-beta in the best order: d^⌈h/2⌉ + d^⌊h/2⌋ − 1."""
    growth: Growth | None
    """The growth for each ply, in random order on trees of height 2 or more."""
    most: int
    """The formula for negamax, and for alpha-beta in the worst order: dʰ."""
    negamax: float
    """By negamax."""
    order: Order
    """The order of the moves."""
    shallow: float
    """By shallow pruning, which passes down only the parent's bound."""
    trials: int
    """The trees measured."""


class Course(Report):
    """Games between equal players, followed move by move."""

    comebacks: Interval
    """The part of the games that were won by a player who had been behind."""
    draws: Interval
    """The part that ended in a draw."""
    games: int
    """How many games were played."""
    lead_changes: Interval | None
    """How often the lead changes hands in a game, on average, if there were two games or more. A player leads if he clearly wins more of the random games from a position."""
    length: Interval | None
    """The mean plies of those that ended, if two or more did."""
    losses: Interval
    """The part that he lost."""
    playouts: int
    """The playouts for each move. At 0 the moves are random."""
    rules: list[RuleUse]
    """What each rule did, if the game is from a rule file."""
    unfinished: Interval
    """The part given up after 400 plies, in a game with loops."""
    wins: Interval
    """The part of them that he won."""


class DesignReport(Report):
    """Some games, side by side."""

    games: list[GameReport]
    """Each game, in order."""


class DiplomacyPosition(Report):
    """A position on the standard map."""

    power: str | None
    """Whose advice it is."""
    powers: list[DiplomacyPower]
    """All seven, in the order of the alphabet."""
    season: str | None
    """`spring`, `fall` or `winter`, if the text says."""


class DiplomacyPower(Report):
    """What one power has."""

    centres: list[str]
    """Such as `Mar`."""
    dislodged: list[str]
    """Those that must retreat, as in `A Ven can retreat to Apu or Rom`."""
    name: str
    """Such as `France`."""
    units: list[str]
    """Such as `F Spa/sc`."""


class EndgamePlan(Report):
    """What a build would take."""

    disk: int
    """The bytes that they would add to the disk."""
    disk_range: list[int]
    """The least and the most that those bytes may be, by how much is drawn."""
    fits: bool
    """Whether the memory and the disk are there."""
    memory: int
    """The peak bytes of memory, over the slices that are not finished."""
    seconds: float
    """The time that they would take."""
    seconds_range: list[float]
    """The least and the most that it may be."""
    slices: list[SlicePlan]
    """Each slice, after those that it needs."""
    work_disk: int
    """The most bytes that any slice's parts would take on the disk besides, while it is built."""


class EndgameSlice(Report):
    """The counts of a slice: legal placements with either side to move, without symmetry."""

    built: bool
    """Whether this job built it, and didn't find it finished."""
    draws: int
    """Those that are drawn."""
    longest: int | None
    """The plies of the longest win, if it has one and holds distances."""
    losses: int
    """Those that the mover loses."""
    name: str
    """Its name."""
    positions: int
    """All of them."""
    wins: int
    """Those that the mover wins. In a game that scores as it goes, the scores so far are level."""


class Endgames(Report):
    """The slices that a build was asked for."""

    seconds: float
    """The time taken."""
    slices: list[EndgameSlice]
    """Each of them, after those that it needs."""


class FirstShare(Report):
    """Proved bounds on a share of the money."""

    high: float
    """The share is at most this."""
    low: float
    """The share is at least this."""


class FollowerClass(Report):
    """A follower, as one line of play reaches it."""

    ko: bool
    """Whether it takes a ko."""
    mainline: bool
    """Whether sound play of more and more copies of the game comes to it more and more often."""
    mean: Exact
    """Its mean."""
    move: str
    """Its notation on a board, or else the position that it leads to."""
    path: str
    """Who made each move on the way, such as `LRL`."""
    repeats: bool
    """Whether its own followers are left out, because they stand above in the same classes."""
    side: Role
    """Who makes it."""
    stability: Stability
    """Its stability on this line."""
    temperature: Exact
    """Its initial temperature."""


class FollowerCounts(Report):
    """How many followers were looked at."""

    bottom_up: int | None
    """If savings were asked for: the positions that bottom-up opens."""
    method: ThermographMethod
    """The method that found the walls."""
    opened: int
    """The positions whose options were listed."""
    top_down: int | None
    """And those that top-down opens."""


class GameInfo(Report):
    """A built-in game, as `zermelo games` describes it."""

    default_size: str
    """The size when none is given."""
    moves: str
    """How moves are written."""
    name: str
    """The name that `Game::new` takes."""
    options: list[OptionInfo]
    """The `KEY=VALUE` options."""
    positions: str
    """How positions are written."""
    scores: str
    """What the score counts."""
    sizes: str
    """The sizes allowed, in words."""
    summary: str
    """The rules in a sentence."""


class GameLengths(Report):
    """The chances of each length and result of a game. They are calculated, not sampled."""

    draws: float
    """In a draw."""
    ends: list[float]
    """The chance that a game ends after each number of plies, from 0."""
    losses: float
    """In his loss."""
    mean: float | None
    """The mean plies of the games that end, if any does."""
    unfinished: float
    """The chance that it is still going on after the last of those, in a game with loops."""
    wins: float
    """The chance that it has ended in a win for the player who starts."""


class GameReport(Report):
    """What is known of one game. Results are from the side of the player who starts."""

    course: Course | None
    """Changes of lead, and what each rule decides, unless no game ended in the time."""
    ladder: list[Rung]
    """How much skill matters: each strength against the one below it."""
    mover: Player
    """The player who starts."""
    name: str
    """The game's [name]. Change it to change the headings of the page."""
    position: str
    """The start."""
    proved: ProvedFacts
    """What is certain."""
    sampled: SampledFacts | None
    """What self-play suggests, if there was any."""
    seconds: float
    """The time taken."""


class GameReview(Report):
    """The grade of one record."""

    error: str | None
    """What is wrong with the line, if it can't be read."""
    graded: int
    """The moves that were graded."""
    line_number: int
    """Its line in the file, from 1."""
    mistakes: list[Mistake]
    """The graded moves that lost score."""
    ungraded: int
    """The first moves, which were not, because a position was not proved in time."""


class GameValue(Report):
    """What a game is worth."""

    komaster: Komaster | None
    """Whose figures those are, if the game has a loop."""
    latex: str | None
    """The same for LaTeX's math mode, if that was asked for."""
    left_move: WinningMove | None
    """A move with which Left wins going first, if she has one and there is a board."""
    left_stop: Exact | None
    """The number that best play reaches if Left moves first."""
    loopy: LoopyValue | None
    """What a game with a ko is worth if kos may be retaken at once, where that is quick to find."""
    mean: Exact
    """What each of many copies is worth."""
    notation: str | None
    """The same as papers write it, with tinies, uptimals, switches and `||`."""
    outcome: OutcomeClass | None
    """Who wins, unless the game has a ko."""
    parts: list[ValuePart]
    """The parts, if the game is a board or a sum with a board or a loop in it."""
    right_komaster: ValueFigures | None
    """The figures if Right is komaster, where none was named and that changes them."""
    right_move: WinningMove | None
    """The same for Right."""
    right_stop: Exact | None
    """The number that best play reaches if Right moves first."""
    temperature: Exact | None
    """What a move is worth: −1 for an integer."""
    value: str | None
    """The canonical form, as an expression. A game with a ko has none."""


class GoEndgame(Report):
    """The count of a Go board. Black's points are positive, and points have their GTP names."""

    best: str | None
    """The move to play: the mover's, in the region of greatest miai value. None if he should pass."""
    black: GoTally
    """Black's part of `settled`."""
    complete: bool
    """Whether no region is left out."""
    dead: list[str]
    """The dead stones."""
    for_area: Exact
    """What counting by area adds, with White's points for the handicap. It is 0 in Japanese rules."""
    forced: list[str]
    """The points that their owner must fill once the dame are filled."""
    forecast: Exact
    """Black's lead at the end: `settled`, `in_regions`, `turn` and `for_area`, less `komi`."""
    high: Exact
    """The forecast if they all go Black's way."""
    in_regions: Exact
    """The regions' counts, with an estimate of those left out and what the dame force in them."""
    komaster: GoColour
    """Who is taken to win every ko."""
    komi: Exact
    """The points given to White."""
    left_out: list[GoLeftOut]
    """The regions that are too large to value."""
    low: Exact
    """The forecast if the unsettled groups and the regions left out all go White's way."""
    marked: list[str]
    """The points that the file marks as safe, as dead or as part of a region."""
    mover: GoColour
    """Whose turn it is."""
    moves: int
    """How many moves of the record have been played."""
    presumed_safe: list[str]
    """The other stones that are taken to be safe."""
    presumed_territory: list[str]
    """The points that are counted as territory without proof."""
    refined: Exact
    """The forecast once `best` has been played, when the move is worth only as much as the next region. It is the better guide if one region is far the hottest, as after an atari. With only a few small plays left, it is the count once they are played out."""
    regions: list[GoRegion]
    """The regions that were valued, the greatest miai value first and the dame last."""
    result: str | None
    """The result as the file gives it."""
    review: list[GoMoveReview] | None
    """The later moves of the record, if a review was asked for."""
    rules: GoRules
    """How the game is counted."""
    safe: list[str]
    """The stones that are marked safe, or alive by Benson's test."""
    seconds: float
    """The time taken."""
    seki: list[str]
    """The stones that live in seki."""
    settled: int
    """Black's lead in territory and prisoners, outside the regions."""
    temperature: Exact
    """The greatest miai value, or 0."""
    turn: Exact
    """What having the move is worth: half of `temperature`, for the mover."""
    unsettled: list[str]
    """The stones whose life depends on the move or on a ko, or is in doubt."""
    white: GoTally
    """White's part."""
    white_komaster_forecast: Exact | None
    """The forecast if White wins the kos, where no komaster was named and that changes it."""


class GoLeftOut(Report):
    """A region that is too large to value."""

    label: str
    """Its letter in the pictures."""
    points: list[str]
    """Its empty points, and its stones that are not safe."""


class GoMoveReview(Report):
    """One move of a record, judged."""

    best: str | None
    """The move that the analysis would play."""
    forecast: Exact | None
    """The refined forecast before it, if no region was left out."""
    loss: Exact | None
    """The points that it lost. None in a region left out, or for a fight in presumed territory."""
    move: str
    """A point, or `pass`."""
    mover: GoColour
    """Who played it."""
    number: int
    """Its number, from 1."""


class GoRegion(Report):
    """A part of the board whose play affects no other."""

    barred: bool
    """Whether sound play can reach a position whose best move was barred, because it lies on a cycle longer than a ko."""
    black: list[str]
    """Black's best play and what follows. The sides take turns, except that the komaster follows up when he takes a ko."""
    cut_short: bool
    """Whether it ends at presumed territory, and not only at safe stones."""
    followers: int
    """How many followers got a thermograph."""
    hyperactive: bool
    """Whether its count depends on who wins the kos."""
    kind: GoRegionKind
    """Sente, gote or ko."""
    label: str | None
    """Its letter in the pictures. A single dame has none."""
    mean: Exact
    """The count."""
    points: list[str]
    """Its empty points, and its stones that are not safe."""
    positions: int
    """How many positions it has."""
    sente: GoColour | None
    """Whose sente it is, if it is one side's."""
    temperature: Exact
    """The miai value. It is negative if a move would lose points."""
    white: list[str]
    """White's."""
    white_komaster: GoValue | None
    """Its value if White wins the kos, where no komaster was named and that changes its figures."""


class GoTally(Report):
    """One side's settled points."""

    prisoners: int
    """Stones captured, and dead stones still on the board."""
    territory: int
    """Empty points, and those under dead stones."""


class GoValue(Report):
    """What a region is worth."""

    black: list[str]
    """Black's best play and what follows. The sides take turns, except that the komaster follows up when he takes a ko."""
    followers: int
    """How many followers got a thermograph."""
    kind: GoRegionKind
    """Sente, gote or ko."""
    mean: Exact
    """The count."""
    sente: GoColour | None
    """Whose sente it is, if it is one side's."""
    temperature: Exact
    """The miai value. It is negative if a move would lose points."""
    white: list[str]
    """White's."""


class Grades(Report):
    """How some moves were graded."""

    blunders: int
    """The mistakes that changed the outcome."""
    graded: int
    """The moves."""
    mistakes: int
    """Those that lost score."""


class Growth(Report):
    """The factor by which each ply multiplies the cost, measured against a tree two plies lower."""

    alphabeta: float
    """For alpha-beta."""
    limit: float
    """Pearl's formula for the limit of alpha-beta's as the tree grows."""
    shallow: float
    """For shallow pruning."""


class Heaps(Report):
    """The nimbers of a game on heaps."""

    code: str
    """The game's code, or its subtraction set."""
    period: int | None
    """The least period of the nimbers, if the heaps that were worked out prove one."""
    preperiod: int | None
    """The first heap from which that period holds."""


class Interval(Report):
    """A sample's figure, with a 95% confidence interval for the true one."""

    estimate: float
    """The figure in the sample."""
    high: float
    """The upper end."""
    low: float
    """The lower end."""


class Ledger(Report):
    """The record of one game, so far."""

    barred: bool
    """Whether a part's figures rest on a move that was barred for closing a cycle longer than a ko. Only Go bars moves."""
    forecast: Exact
    """The economic value: the sum of the means, each negated if the Right player has bought its role of Left."""
    hyperactive: bool | None
    """If there is a ko: whether the mean of some part depends on the komaster."""
    komaster: Komaster | None
    """The role that wins every ko, if there is one."""
    left: Contestant
    """The Left player."""
    log: list[LedgerEntry]
    """What happened, in order."""
    ordinary: OrdinaryPlay | None
    """In alternating play, what was known before the first move."""
    parts: list[LedgerPart]
    """The parts at the start. Elsewhere they are known by their numbers, from 1."""
    result: Exact | None
    """Once the game is over: the Left player's wealth, without the price of the roles."""
    right: Contestant
    """The Right player."""
    right_komaster: Ledger | None
    """The same game with Right as komaster, if it is hyperactive and none was named."""
    roles: Exact
    """What he has received for roles, less what he has paid."""
    taxes: Exact
    """The taxes that he has received, less those that he has paid."""


class LedgerEntry(Report):
    """One line of the ledger."""

    buyer: Role | None
    """Who takes the role."""
    event: Literal['role', 'auction', 'forecast', 'move', 'pass']
    left_bid: Exact | None
    """The Left player's bid."""
    part: int | None
    """The part's number."""
    payment: Exact | None
    """What the Left player gets."""
    right_bid: Exact | None
    """The Right player's."""
    mover: Role | None
    """Who must move."""
    tax: Exact | None
    """The new tax."""
    error_bound: Exact | None
    """Without ko the true count is within this much of it."""
    forecast: Exact | None
    """The sum of the means, and half that temperature for the player to move."""
    temperature: Exact | None
    """The greatest temperature."""
    forced: bool | None
    """Whether it is the komaster's forced follow-up."""
    ko: bool | None
    """Whether it takes a ko."""
    mean: Exact | None
    """The part's mean after it."""
    mean_before: Exact | None
    """The part's mean before it."""
    move: str | None
    """The move's notation on a board, or else the position that it leads to."""
    player: Role | None
    """Who makes it."""
    temperature_before: Exact | None
    """The part's temperature before it."""
    wealth: Exact | None
    """His taxes so far, and the sum of the means."""


class LedgerPart(Report):
    """A part of the sum."""

    game: str
    """Its position."""
    left: Role
    """The player who holds its role of Left."""
    mean: Exact
    """Its mean, for that role."""
    temperature: Exact
    """Its initial temperature."""


class LineMove(Report):
    """One move of a line."""

    ko: bool
    """Whether it takes a ko."""
    move: str
    """Its notation on a board, or else the position that it leads to."""
    side: Role
    """Who makes it."""


class LongestWin(Report):
    """A position in which the player to move wins."""

    distance: int
    """The plies that the win takes."""
    position: str
    """The position."""


class Loop(Report):
    """Play that returns to a position, with the same player to move."""

    moves: list[str]
    """The moves that lead from it back to it."""
    position: str
    """The position."""


class LoopyValue(Report):
    """What a game is worth if endless play is a draw."""

    latex: str | None
    """The same for LaTeX's math mode, if that was asked for."""
    left_starts: Outcome
    """How it ends for Left, if she starts."""
    offside: str | None
    """The same if Right does."""
    onside: str | None
    """What it is worth if Left wins endless play. None if no stopper was found for each side."""
    outcome: OutcomeClass
    """The class."""
    right_starts: Outcome
    """How it ends for Right, if he starts."""
    value: str
    """A stopper in canonical form, or else `onside & offside`, as an expression."""


class Map(Report):
    """The counts of a complete network. Wins, draws and losses are the mover's, and leave out leaves."""

    blue: int
    """Moves that draw."""
    by_ply: ByPly
    """The other counts for each ply."""
    distance: int | None
    """Its plies, when the winner hurries and the loser delays, unless it is a draw."""
    draws: int
    """Positions that the mover draws."""
    green: int
    """Moves that win."""
    leaves: int
    """Finished games."""
    loop: Loop | None
    """One loop, if there are any."""
    loops: bool
    """Whether a position can recur."""
    losses: int
    """Positions that the mover loses."""
    margin: float
    """The margin of draws: blue's part of all moves."""
    method: Method
    """The method used."""
    mover: Player
    """The player to move at the start."""
    outcome: Outcome
    """The result of best play from the start, for the player to move there."""
    plies: list[int]
    """The positions first reached at each ply."""
    positions: int
    """The leaves, wins, draws and losses together."""
    red: int
    """Moves that lose."""
    score: Score
    """Its score."""
    seconds: float
    """The time taken."""
    symmetry: bool
    """Whether the images of a position were counted as one."""
    wins: int
    """Positions that the mover wins."""


class Mistake(Report):
    """A move that lost score for its player."""

    after: Score
    """The mover's score after it."""
    before: Score
    """The mover's score before it."""
    best: str
    """A best move."""
    blunder: bool
    """Whether it changed the outcome, and not only the margin or the speed."""
    loss: Score
    """The score that it lost."""
    move: str
    """The move."""
    mover: Player
    """Who made it."""
    ply: int
    """Its place in the record, from 1. A pass counts, written or not."""


class MoveValue(Report):
    """The truth of a move, for the player who makes it."""

    colour: Colour
    """Whether it wins, draws or loses."""
    distance: int | None
    """The plies to the end, counting the move, unless it draws or they were not proved."""
    score: Score
    """The score of best play after it."""


class MoveVerdict(Report):
    """The verdict on one move. Its distance counts the move."""

    bounds: ScoreBounds
    """What is proved of the score, even if `exact` is false."""
    depth: int | None
    """How many plies ahead the estimate looked."""
    distance: int | None
    """The plies to the end when the winner hurries and the loser delays, unless it is a draw or they were not proved. A move's distance counts the move."""
    estimate: float | None
    """A guess at the score, present exactly when `exact` is false."""
    exact: bool
    """Whether what was asked for is proved."""
    outcome: Outcome
    """The result of best play."""
    playouts: int | None
    """How many random games the estimate rests on, in a game that has no evaluation."""
    score: Score | None
    """The score of best play, if it was asked for and proved."""


class NetworkShape(Report):
    """What the whole network shows, beside its counts. Images of a position count as one."""

    longest: LongestWin | None
    """The win that takes longest, unless nobody can ever force one."""
    only_moves: OnlyMoves
    """How often only one move will do."""
    only_moves_by_ply: list[OnlyMoves]
    """The same, over the positions first reached at each ply."""
    perfect: GameLengths
    """Games in which each move is drawn evenly from the quickest wins, the draws or the slowest losses that keep the score."""
    random: GameLengths
    """Games in which each move is drawn evenly from all."""
    slowest_zugzwangs: list[Zugzwang]
    """Up to five of them, those that last longest first."""
    zugzwangs: int | None
    """How many boards lose for whoever moves, or none if the turn can't be swapped."""


class OnlyMoves(Report):
    """Counts of the positions in which the mover has a choice, and is not lost."""

    choices: int
    """All of them."""
    only: int
    """Those in which just one move keeps the win, or the draw."""


class OpeningValue(Report):
    """A first move, with those that symmetry makes the same."""

    distance: int | None
    """Its plies, counting the move, unless it is a draw."""
    moves: list[str]
    """The moves."""
    outcome: Outcome
    """The result of best play after any of them."""
    score: Score | None
    """Its score."""


class Openings(Report):
    """What a build of an opening library did."""

    nodes: int
    """The positions that those searches entered."""
    positions: int
    """The positions of the whole library, with one for all the images of each."""
    searched: int
    """Those that this job searched. The rest follow from their moves, or were solved before."""
    seconds: float
    """The time taken."""


class OpponentTotal(Report):
    """The sum of the theatres against one opponent."""

    bid: Exact | None
    """Our bids this season."""
    cost: Exact | None
    """Their cost to us."""
    name: str
    """The opponent."""


class OptionInfo(Report):
    """A `KEY=VALUE` option of a game."""

    default: str
    """The value when none is given."""
    key: str
    """The key."""
    meaning: str
    """What it means."""


class OrdinaryPlay(Report):
    """The prospects of the side to move in alternating play."""

    advice: list[StrategyAdvice]
    """What each strategy would play."""
    best: PartMove | None
    """A move that gets it."""
    error_bound: Exact
    """Without ko the exact result is within this much of the forecast."""
    exact: Exact | None
    """The result of perfect play, if the sum is small enough to solve."""
    forecast: Exact
    """The sum of the means, and half the greatest temperature for the mover."""
    mover: Role
    """Who is to move."""


class PartMove(Report):
    """A move in one part."""

    move: str
    """The move's notation on a board, or else the position that it leads to."""
    part: int
    """The part's number, from 1."""


class PayolaAdvice(Report):
    """The advice for a file of theatres, or for a position."""

    adjustments: list[AdjustmentAdvice]
    """Our retreats, builds or removals, if it is the season for them. There are then no theatres."""
    budget: Budget
    """What the plans can spend."""
    centres: list[CentreAdvice]
    """Each centre that is at stake in it: the defences from the dearest, and then the attacks from the one that gains most."""
    cheapest_to_take: str | None
    """The attack that costs least."""
    cost: Exact | None
    """The cost of them all."""
    dearest_to_hold: str | None
    """The defence that costs most."""
    offered: Exact
    """The silver offered this season, to all units."""
    offers: list[str]
    """This season's sheet, such as `2 : F Pie - Tus`, for the units whose offers the file gives."""
    opponents: list[OpponentTotal]
    """The totals against each opponent."""
    position: DiplomacyPosition | None
    """The position, if one was given."""
    postures: list[PostureCosts]
    """What the theatres against each opponent would cost in each posture toward him."""
    rounding_cost: Exact
    """What whole amounts add to the cost, at worst."""
    seed: int
    """The seed of the secret splits."""
    sweep: list[SweepRow]
    """The costs at each α, if a sweep was asked for."""
    theatres: list[TheatreAdvice]
    """Each theatre, in the file's order. From a position, the defences come first."""
    warnings: list[str]
    """What to check before sending the sheet."""


class Perft(Report):
    """A count of lines of play."""

    nodes: int
    """The lines of exactly the length asked for. A pass is a ply."""
    seconds: float
    """The time taken."""


class PlanCost(Report):
    """The price of an alternative plan."""

    bid: Exact | None
    """Its first season's total."""
    cost: Exact | None
    """Its cost."""
    name: str
    """Its name in the file."""


class PlayerGrades(Report):
    """The figures of each player."""

    first: Grades
    """X's."""
    second: Grades
    """O's."""


class PlyGrades(Report):
    """The figures of one ply."""

    blunders: int
    """The mistakes that changed the outcome."""
    graded: int
    """The moves."""
    mistakes: int
    """Those that lost score."""
    ply: int
    """Its place in a record, from 1."""


class PostureCosts(Report):
    """The cost of the present plans against one opponent, at three values of α."""

    alliance: Exact | None
    """At -1/4."""
    name: str
    """The opponent."""
    peace: Exact | None
    """At 1/4."""
    war: Exact | None
    """At 1."""


class PricedPlan(Report):
    """One side's plan, with its bids."""

    bid: Exact | None
    """This season's total."""
    cost: Exact | None
    """What the side spends, less α times what the other spends, plus the stake if it loses."""
    no_break_even: str | None
    """The tally for which no bid breaks even, if there is one."""
    overbid: Exact
    """β."""
    plan: str
    """The plan."""
    satisfaction: Exact
    """α."""
    seasons: list[Season]
    """Every auction that can arise, each before those that follow it."""
    stake: Exact
    """What losing costs."""


class Proper(Report):
    """The proper strategy of the player to move, from whose side everything here is told."""

    gain: Exact | None
    """What the strategy gains on average from the opponent's cheapest mistake, unless the opponent can make none."""
    mover: Player
    """The player to move."""
    moves: Mapping[str, ProperMove]
    """Every legal move."""
    outcome: Outcome
    """The result of best play."""
    position: str
    """The position, as `Setup::position` reads it."""
    positions: int
    """The positions of the network, up to symmetry."""
    score: Score | None
    """The score of best play, unless only outcomes were counted."""
    seconds: float
    """The time taken."""
    strategy: Mapping[str, Probability]
    """Each move that keeps the value, with its probability. It is empty at a leaf."""


class ProperMove(Report):
    """A legal move, and why it is played as often as it is."""

    mistake: CheapestMistake | None
    """If it keeps the value: the opponent's cheapest mistake below it, unless there can be none."""
    outcome: Outcome
    """The result of best play after it."""
    probability: Probability | None
    """How often to play it, unless it gives up value or is the same as another."""
    same_as: str | None
    """The move that stands for it, if only distinct moves are played."""
    score: Score | None
    """The score of best play after it, unless only outcomes were counted."""


class ProvedFacts(Report):
    """What has been proved, for the player who starts. What has not is `None` or unknown."""

    bidding: FirstShare | None
    """The part of all the money that X must exceed to win, on the default terms of `Game::bid`."""
    distance: int | None
    """Its plies, when the winner hurries and the loser delays, unless it is a draw."""
    fair: bool | None
    """Whether each player can force at least a draw."""
    fair_with_swap: bool | None
    """The same if the opponent may change sides after the first turn. He does so after a winning opening, so the game is fair if an opening draws, and otherwise his."""
    loops: bool | None
    """Whether a position can recur."""
    map: Map | None
    """The counts of the network, with the margin of draws and a loop."""
    openings: list[OpeningValue]
    """Each opening, up to symmetry."""
    outcome: Outcome
    """The result of best play."""
    score: Score | None
    """Its score."""
    shape: NetworkShape | None
    """What else the network shows."""


class Records(Report):
    """The notable positions of a network."""

    longest: LongestWin | None
    """The win that takes longest, unless nobody can ever force one."""
    slowest_zugzwangs: list[Zugzwang]
    """Up to five of them, those that last longest first."""
    zugzwangs: int | None
    """How many boards lose for whoever moves, or none if the turn can't be swapped."""


class RefereeQuestion(Report):
    """What a person is to decide. The answer `auto` does as Sentestrat would, and `finish` leaves it the rest of the game."""

    parts: list[LedgerPart]
    """The parts as they stand."""
    player: Role
    """Who is asked."""
    topic: RefereeTopic
    """What about."""


class RefereeTopic(Report):
    """The kinds of `RefereeQuestion`."""

    about: Literal['role', 'tax', 'move']
    part: int | None
    """The part's number, from 1."""
    below: Exact | None
    """The last tax, which the bid must be below."""
    advice: OrdinaryPlay | None
    """In alternating play, the forecast and the strategies' advice."""
    may_pass: bool | None
    """Whether a pass is allowed."""
    moves: list[list[str | PartMove]] | None
    """Each legal move, after its label."""
    tax: Exact | None
    """The tax on it, unless play alternates."""


class Reply(Report):
    """A move that the computer has made."""

    bounds: ScoreBounds
    """What is proved of the score, even if `exact` is false."""
    depth: int | None
    """How many plies ahead the estimate looked."""
    distance: int | None
    """The plies to the end when the winner hurries and the loser delays, unless it is a draw or they were not proved. A move's distance counts the move."""
    erred: bool
    """Whether it is a mistake made on purpose."""
    estimate: float | None
    """A guess at the score, present exactly when `exact` is false."""
    exact: bool
    """Whether what was asked for is proved."""
    move: str
    """The move."""
    outcome: Outcome
    """The result of best play."""
    playouts: int | None
    """How many random games the estimate rests on, in a game that has no evaluation."""
    proper: bool
    """Whether the move was drawn from the proper equilibrium."""
    score: Score | None
    """The score of best play, if it was asked for and proved."""


class Review(Report):
    """The grades of a file of records."""

    error_rate: float | None
    """The mistakes' part of all graded moves, if any was graded."""
    games: list[GameReview]
    """Each record, in order."""
    players: PlayerGrades
    """The figures of each player, over all records."""
    plies: list[PlyGrades]
    """The figures of each ply at which a move was graded, in order."""


class Row(Report):
    """A position with its truth, for the player to move."""

    distance: int | None
    """The plies to the end when the winner hurries and the loser delays, unless it is a draw or they were not proved."""
    mover: Player
    """The player to move."""
    moves: Mapping[str, MoveValue] | None
    """The truth of each legal move, or nothing on the `edge`."""
    outcome: Outcome
    """The result of best play."""
    position: str
    """The position, as `Setup::position` reads it."""
    score: Score
    """The score of best play."""


class RuleUse(Report):
    """What one rule of a rule file did."""

    decided: Interval
    """The part that it decided: as the goal that gave the result, or else in the last move of a game that somebody won."""
    kind: str
    """`move`, `capture`, `promotion` or `goal`."""
    line: int
    """Its line in the file."""
    name: str
    """Its `name`, or else its `type`, or the piece that it promotes."""
    used: Interval
    """The part of the games in which it fired."""
    user_wins: Interval | None
    """Of the games in which one player used it more, the part that he won. A goal has none."""


class Rung(Report):
    """Games between two strengths, each of which starts half of them."""

    against: int
    """The weaker player's playouts for each move."""
    draws: Interval
    """The part that ended in a draw."""
    games: int
    """How many games were played."""
    length: Interval | None
    """The mean plies of those that ended, if two or more did."""
    losses: Interval
    """The part that he lost."""
    playouts: int
    """The playouts for each move. At 0 the moves are random."""
    unfinished: Interval
    """The part given up after 400 plies, in a game with loops."""
    wins: Interval
    """The part of them that he won."""


class SampledFacts(Report):
    """What self-play found. None of it is proved."""

    openings: list[SampledOpening]
    """The games after each opening that there was time for, from the least strength up."""
    seed: int
    """The seed."""
    strengths: list[SelfPlay]
    """The games from the start, at each strength that finished one in the time."""


class SampledOpening(Report):
    """Self-play after a first move."""

    draws: Interval
    """The part that ended in a draw."""
    games: int
    """How many games were played."""
    length: Interval | None
    """The mean plies of those that ended, if two or more did."""
    losses: Interval
    """The part that he lost."""
    moves: list[str]
    """The move, and those that symmetry makes the same."""
    playouts: int
    """The playouts for each move. At 0 the moves are random."""
    unfinished: Interval
    """The part given up after 400 plies, in a game with loops."""
    wins: Interval
    """The part of them that he won."""


class ScoreBounds(Report):
    """What is proved of a score."""

    lower: Score
    """The score is at least this."""
    upper: Score
    """The score is at most this."""


class Scoresheet(Report):
    """A game so far."""

    money: BidMoney | None
    """The purses, in a game for money."""
    mover: Player
    """The player to move."""
    moves: list[str]
    """The moves since the match began."""
    occurrences: int
    """How many times the position has arisen, counting this one."""
    over: bool
    """Whether the game is over."""
    position: str
    """The position that they have led to."""
    score: Score | None
    """The first player's score, if it is over."""
    winner: Player | None
    """The winner, if it is over and not drawn."""


class Season(Report):
    """One auction of a plan."""

    after: list[SeasonResult]
    """How the earlier ones went."""
    bid: Exact
    """The total to bid."""
    cost: Exact
    """The cost from here."""
    leverage: Exact
    """What the other side must spend to beat each piece of the bid."""
    orders: list[list[str]]
    """For a plan from a position, the orders of each set of units that wins. A sheet pays one set."""
    tally: str
    """The units to control."""
    units: list[UnitBid]
    """The bid, unit by unit."""


class SelfPlay(Report):
    """Games from the side of one player: between equals, the one who starts."""

    draws: Interval
    """The part that ended in a draw."""
    games: int
    """How many games were played."""
    length: Interval | None
    """The mean plies of those that ended, if two or more did."""
    losses: Interval
    """The part that he lost."""
    playouts: int
    """The playouts for each move. At 0 the moves are random."""
    unfinished: Interval
    """The part given up after 400 plies, in a game with loops."""
    wins: Interval
    """The part of them that he won."""


class SizeEstimate(Report):
    """What a sample says of a game's size."""

    branching: float
    """The mean number of moves in the positions that they passed through."""
    disk: float
    """The bytes of temporary files that it would take: a guess, like `positions`."""
    disk_high: float | None
    """They would take at most this, if anything bounds it."""
    disk_low: float
    """They would take at least this."""
    exact: bool
    """Whether the network was small enough to count."""
    fits: bool
    """Whether even the most is within the resources."""
    games: int
    """The random games played, with a fixed seed."""
    length: float
    """Their mean length in plies."""
    log10_tree_size: float
    """The decimal logarithm of the number of different games."""
    may_fit: bool
    """Whether the least is. If only this is true, the sample can't tell."""
    memory: float
    """The bytes of memory that it would take: a guess, like `positions`."""
    memory_high: float | None
    """It would take at most this, if anything bounds it."""
    memory_low: float
    """It would take at least this."""
    method: Method
    """The method that mapping would use."""
    positions: float
    """The number of positions: a rough guess, unless `exact`."""
    positions_high: float | None
    """The number is at most this, if anything bounds it."""
    positions_low: float
    """The number is at least this."""
    suggestion: str | None
    """Unless it fits, the largest smaller board that does."""


class SlicePlan(Report):
    """What one slice would take."""

    disk: int
    """The bytes of its file."""
    disk_range: list[int]
    """The least and the most that those may be."""
    entries: int
    """The positions that it stores, with about one for each set of images."""
    finished: bool
    """Whether the folder has it already."""
    memory: int
    """The peak bytes of memory."""
    name: str
    """Its name."""
    needs: list[str]
    """The slices that must be built before it."""
    parts: int
    """How many parts it is built in, which workers can share. It is 1 if it is built in memory."""
    seconds: float
    """The time."""
    seconds_range: list[float]
    """The least and the most that it may be."""
    work_disk: int
    """The most bytes that its parts take on the disk until it is finished."""


class Solution(Report):
    """The answer for one position."""

    best: str | None
    """A best move, or the best found if the verdict is not exact. None at a leaf."""
    bounds: ScoreBounds
    """What is proved of the score, even if `exact` is false."""
    certificate: Certified | None
    """What was written, if a certificate was asked for."""
    depth: int | None
    """How many plies ahead the estimate looked."""
    distance: int | None
    """The plies to the end when the winner hurries and the loser delays, unless it is a draw or they were not proved. A move's distance counts the move."""
    estimate: float | None
    """A guess at the score, present exactly when `exact` is false."""
    exact: bool
    """Whether what was asked for is proved."""
    fair: bool | None
    """Whether each player can force at least a draw, if the verdict is exact."""
    leaf: bool
    """Whether the game is already over."""
    line: list[str]
    """Best play by both sides, as far as it is known, starting with `best`."""
    method: list[str]
    """The names of the strategies that the answer rests on, such as `alpha-beta` or `network`."""
    mover: Player
    """The player to move, from whose side everything here is told."""
    moves: Mapping[str, MoveVerdict] | None
    """The verdict on each legal move, if they were asked for."""
    nodes: int
    """The positions that the search entered."""
    outcome: Outcome
    """The result of best play."""
    playouts: int | None
    """How many random games the estimate rests on, in a game that has no evaluation."""
    score: Score | None
    """The score of best play, if it was asked for and proved."""
    seconds: float
    """The time taken."""


class Standing(Report):
    """A position, with its turn and its legal moves."""

    mover: Player
    """The player to move."""
    moves: list[str]
    """The name of each legal move."""
    position: str
    """The position, as `Setup::position` reads it."""
    score: Score | None
    """That player's score, if the game is over."""


class StrategyAdvice(Report):
    """One strategy's choice."""

    choice: PartMove | None
    """Its move; `None` is a pass."""
    exact: Exact | None
    """The result of perfect play after that move, if the sum is small enough to solve."""
    strategy: Contestant
    """The strategy."""


class SweepRow(Report):
    """The costs if α had one value everywhere."""

    cost: Exact | None
    """The cost of all theatres."""
    opponents: list[OpponentTotal]
    """The totals against each opponent."""
    satisfaction: Exact
    """α."""


class TheatreAdvice(Report):
    """The advice for one theatre."""

    alternatives: list[PlanCost]
    """Our other plans."""
    better_plan: str | None
    """The cheapest of them, if it costs less than the plan."""
    bid: Exact | None
    """This season's total."""
    centres: list[str]
    """The centres at stake, such as `Tun`, if the theatre was found on the map."""
    convoys: list[str]
    """The armies that could change the fight by a convoy, which the plan leaves out."""
    cost: Exact | None
    """What the side spends, less α times what the other spends, plus the stake if it loses."""
    exact: bool
    """False if it is too large to solve. Its plan still does what it says."""
    high: Exact | None
    """The best plan costs no more. It is `cost`."""
    kind: TheatreKind
    """Who holds the stake."""
    low: Exact | None
    """No plan for this theatre costs less. It is `cost` if that is exact."""
    name: str
    """The theatre."""
    no_break_even: str | None
    """The tally for which no bid breaks even, if there is one."""
    offers: list[UnitOffer]
    """What each unit is offered this season."""
    opponent: str
    """Whom we fight there."""
    overbid: Exact
    """β."""
    plan: str
    """The plan."""
    satisfaction: Exact
    """α."""
    seasons: list[Season]
    """Every auction that can arise, each before those that follow it."""
    stake: Exact
    """What losing costs."""
    stake_ratio: Exact | None
    """The ratio of the attacker's stake to the defender's that he must pass to take it, when both follow this advice. `None` if no ratio will do."""
    theirs: PricedPlan
    """The same fight as the opponent sees it."""
    units: list[str]
    """The units that can reach them within the year, or that the plan may bid for."""


class TheatreShare(Report):
    """One theatre's part of the balance."""

    bid: Exact
    """This season's total within that."""
    name: str
    """The theatre."""
    silver: Exact
    """The most that it may spend."""


class Thermograph(Report):
    """What a game is worth at each tax. Positive favours Left."""

    active: list[list[Exact]]
    """The ranges of tax (from, to), ends included, in which it is active. Elsewhere it is dormant."""
    at_tax: AtTax | None
    """The game at the tax that was asked about."""
    barred: bool
    """Whether a move was barred, for closing a cycle longer than a ko, in some follower that was used. Only Go bars moves."""
    counts: FollowerCounts | None
    """The work done, unless the walls came from the canonical form alone."""
    followers: list[FollowerClass] | None
    """If they were asked for: the followers, each before its own."""
    followers_cut_short: bool | None
    """Whether a limit cut that list short."""
    game: str
    """The game, as it was written."""
    hyperactive: bool | None
    """If there is a ko: whether the mean depends on the komaster. If not, it is placid."""
    kind: PlayKind | None
    """Sente, gote or ko. It and the lines are left out for a very large canonical form, and for a sum with `parts`."""
    komaster: Komaster | None
    """Who is komaster, if there is a ko."""
    left_line: list[LineMove]
    """Left's best move at the temperature and the answers to it; empty if he does better to pass."""
    left_scaffold: list[list[Exact]] | None
    """The corners of Left's scaffold, if he has a move, and one more point on its last line."""
    left_stop: Exact | None
    """The result without tax if Left starts."""
    left_wall: list[list[Exact]] | None
    """The corners (tax, value), from the tax −1 up. Above the last the wall is vertical."""
    mean: Exact
    """Where the mast ends up."""
    parts: list[Thermograph] | None
    """The parts of a sum with a ko in it. Those without loops are added into one."""
    right_komaster: Thermograph | None
    """The same with Right as komaster, if none was named and the mean or temperature differs."""
    right_line: list[LineMove]
    """Likewise."""
    right_scaffold: list[list[Exact]] | None
    """Likewise."""
    right_stop: Exact | None
    """The result without tax if Right starts."""
    right_wall: list[list[Exact]] | None
    """Likewise."""
    temperature: Exact | None
    """The initial temperature: the tax above which both walls stay at the mean."""


class Tsumego(Report):
    """A life-and-death problem, solved. Points have their GTP names."""

    best: str | None
    """The key move. None if a play elsewhere does as well."""
    closed: list[str]
    """The empty points next to the frame, which count as safe stones."""
    defender: GoColour
    """Its colour."""
    elsewhere: GoStatus
    """The status if the mover plays elsewhere."""
    exact: bool
    """Whether `status` is proved, with no doubt about the walls or the edge of the frame."""
    frame: list[str]
    """The points in play."""
    line: list[str]
    """The main line."""
    mover: GoColour
    """Whose turn it is."""
    moves: Mapping[str, GoStatus]
    """The status after each legal move in the frame."""
    safe: list[str]
    """The stones round them that are taken to be safe."""
    seconds: float
    """The time taken."""
    status: GoStatus
    """What becomes of the target under best play."""
    takes_first: GoColour | None
    """In a ko, who takes first: the other side needs the first threat."""
    target: str
    """A stone of the chain in question."""


class UnitBid(Report):
    """One unit's part of a bid."""

    bid: Exact
    """Its part, or the most that it can be if `secret`."""
    secret: bool
    """Whether it shares the bid with others in a split that is drawn at random."""
    unit: str
    """The unit."""


class UnitOffer(Report):
    """What one unit is offered this season."""

    amount: Exact
    """A whole amount above 0."""
    offer: str | None
    """The line to send, if the file gives the unit's offer."""
    unit: str
    """The unit."""


class ValueFigures(Report):
    """The numbers that sum up a game. Of a large sum with a ko in it, only the mean is known."""

    left_stop: Exact | None
    """The number that best play reaches if Left moves first."""
    mean: Exact
    """What each of many copies is worth."""
    right_stop: Exact | None
    """The number that best play reaches if Right moves first."""
    temperature: Exact | None
    """What a move is worth: −1 for an integer."""


class ValuePart(Report):
    """One part of a sum."""

    expression: str
    """As it was written."""
    left_stop: Exact | None
    """The number that best play reaches if Left moves first."""
    mean: Exact
    """What each of many copies is worth."""
    notation: str | None
    """The same as papers write it."""
    right_stop: Exact | None
    """The number that best play reaches if Right moves first."""
    temperature: Exact | None
    """What a move is worth: −1 for an integer."""
    value: str | None
    """Its canonical form, unless it has a loop."""


class Verified(Report):
    """What `Network::verify` checked."""

    positions: int
    """The positions, counted as `Map` or `Endgames` counts them."""
    unchecked: int
    """Those of them on the edge of an opening library. Their checksums are right, but the searches that proved them were not repeated, and the rest of the library follows from them."""


class WinningMove(Report):
    """A move that wins a sum."""

    after: str
    """What the part becomes: a position of its game, or else (as in Go) a value."""
    move: str | None
    """The move in its game's notation, if the part is a board."""
    part: int
    """The part that it is made in, counted from 0."""


class Zugzwang(Report):
    """A board on which whoever moves loses."""

    first: int
    """The plies that X lasts if X moves."""
    position: str
    """The position with X to move."""
    second: int
    """The plies that O lasts if O moves."""


class SolveOptions(TypedDict, total=False):
    """What to find out about a position, and within which limits."""

    algorithm: Algorithm
    """The search to run."""
    all_moves: bool
    """Give the value of every legal move."""
    depth: int | None
    """Look at most this many plies ahead; without a proof, the result is an estimate."""
    proof: FilePath | None
    """Write a certificate of the answer, which anyone can check with `verify`."""
    seed: int
    """The seed of the random games behind an estimate, in a game that has no evaluation."""
    task_time: float | None
    """In a folder or on a cluster, split a task that takes this long: 2 seconds by default."""
    time: float | None
    """Spend at most this long on a position; without a proof, the result is an estimate."""
    weak: bool
    """Prove only the outcome, which is quicker than the score."""
    work: FilePath | None
    """Keep the proof's progress in this folder, from which the same request resumes."""


BidGoal: TypeAlias = Literal['win', 'draw']


BidMode: TypeAlias = Literal['control', 'own']


Colour: TypeAlias = Literal['green', 'blue', 'red']


Contestant: TypeAlias = Literal['sentestrat', 'hotstrat', 'thermostrat', 'human']


GoColour: TypeAlias = Literal['black', 'white']


GoRegionKind: TypeAlias = Literal['gote', 'sente', 'ko', 'dame', 'settled']


GoRules: TypeAlias = Literal['japanese', 'chinese', 'aga', 'area']


GoStatus: TypeAlias = Literal['lives', 'dies', 'ko', 'seki', 'unknown']


Komaster: TypeAlias = Literal['left', 'right']


Method: TypeAlias = Literal['explored', 'indexed']


Order: TypeAlias = Literal['best', 'worst', 'random']


Outcome: TypeAlias = Literal['win', 'draw', 'loss', 'unknown']


OutcomeClass: TypeAlias = Literal['left', 'right', 'first', 'second', 'draw', 'left-or-draw', 'right-or-draw']


PlayKind: TypeAlias = Literal['settled', 'gote', 'left_sente', 'right_sente', 'double_sente', 'ko']


Player: TypeAlias = Literal['first', 'second']


Role: TypeAlias = Literal['left', 'right']


SeasonResult: TypeAlias = Literal['won', 'lost']


Stability: TypeAlias = Literal['stable', 'semi-stable', 'unstable']


TheatreKind: TypeAlias = Literal['attack', 'defence']


ThermographMethod: TypeAlias = Literal['bottom-up', 'top-down']


Algorithm: TypeAlias = Literal['tuned', 'alphabeta', 'negamax']
