"""Check `zermelo payola` against the adjudicator of PyPI's `diplomacy`, and time it.

Positions come from seeded random play. Every offer, retreat and build must be one of the peer's
legal orders. On positions of a few units, each way to win a theatre is played against every order
and retreat of the other units, convoys included, to the end of the year.
"""

import argparse
import itertools
import json
import random
import resource
import statistics
import subprocess
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from common import ZERMELO, print_table
from diplomacy import Game

State = dict[str, Any]
Menus = list[tuple[str, list[str]]]

LAST_YEAR = 1912


def advise(binary: Path, state: State, power: str) -> tuple[Any, float]:
    """The report, and the CPU seconds that it took."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    command = [str(binary), "payola", "-", "--power", power, "--seed", "1", "--json"]
    done = subprocess.run(command, input=json.dumps(state), capture_output=True, text=True)
    if done.returncode != 0:
        sys.exit(f"{done.stderr}{json.dumps(state)}")
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return json.loads(done.stdout), seconds


def menus(game: Any) -> Menus:
    """For each unit or building site that takes an order: its power and its legal orders."""
    legal = game.get_all_possible_orders()
    sites = sorted(game.get_orderable_locations().items())
    return [(power, sorted(legal[site])) for power, own in sites for site in own if legal[site]]


def process(game: Any, orders: list[tuple[str, str]]) -> None:
    for power in game.powers:
        game.set_orders(power, [order for owner, order in orders if owner == power], expand=False)
    game.process()


def random_orders(game: Any, choices: Menus, rng: random.Random) -> list[tuple[str, str]]:
    """Most units move, and many of the rest support a move, so that there are retreats."""
    if game.phase_type != "M":
        return [(p, rng.choice([o for o in menu if o != "WAIVE"] or menu)) for p, menu in choices]
    moves = [rng.choice([o for o in menu if o.split()[2:-1] == ["-"]]) for _, menu in choices]
    orders = []
    for (power, menu), move in zip(choices, moves, strict=True):
        supports = [order for order in menu if order.partition(" S ")[2] in moves]
        orders.append((power, rng.choice(supports) if supports and rng.random() < 0.4 else move))
    return orders


def played(rng: random.Random) -> Iterator[tuple[Any, Menus, str]]:
    """The phases of endless games, each with a power that has something to order."""
    while True:
        game = Game()
        while not game.is_game_done and int(game.get_current_phase()[1:5]) <= LAST_YEAR:
            choices = menus(game)
            if choices:
                yield game, choices, rng.choice(sorted({power for power, _ in choices}))
            process(game, random_orders(game, choices, rng))


def peer_spelling(order: str, phase_type: str) -> str:
    """The peer writes a retreat with R, and the B or D of an adjustment last."""
    words = order.upper().split()
    if words[0] in ("BUILD", "REMOVE"):
        return " ".join([*words[1:], "B" if words[0] == "BUILD" else "D"])
    text = " ".join(words)
    return text.replace(" - ", " R ").replace("DISBAND", "D") if phase_type == "R" else text


def check_legality(binary: Path, positions: int, rng: random.Random) -> Iterator[list[str]]:
    times: dict[str, list[float]] = defaultdict(list)
    sent: Counter[str] = Counter()
    others: Counter[str] = Counter()
    for game, choices, power in played(rng):
        state = game.get_state()
        report, seconds = advise(binary, state, power)
        sheet = [offer.split(" : ")[1] for offer in report["offers"]]
        if len({order[2:5] for order in sheet}) < len(sheet):
            sys.exit(f"a unit has two offers in {sheet}\n{json.dumps(state)}")
        sheet += [decision["order"] for decision in report["adjustments"]]
        now = [season for theatre in report["theatres"] for season in theatre["seasons"][:1]]
        rest = [order for season in now for way in season["orders"] for order in way]
        rest += [one["order"] for decision in report["adjustments"] for one in decision["choices"]]
        legal = {order for _, menu in choices for order in menu}
        for order in sheet + rest:
            if peer_spelling(order, game.phase_type) not in legal:
                sys.exit(f"{order} is not legal for {power}\n{json.dumps(state)}")
        kind = {"R": "Retreats", "A": "Winter"}.get(game.phase_type)
        kind = kind or report["position"]["season"].title()
        if sum(map(len, state["units"].values())) == 34 and game.phase_type == "M":
            kind += ", 34 units"
        times[kind].append(seconds)
        sent[kind] += len(sheet)
        others[kind] += len(rest)
        if sum(len(times[kind]) for kind in times if kind[0] in "SF") == positions:
            break
    for kind, spent in sorted(times.items()):
        counts = [f"{count:,}" for count in (len(spent), sent[kind], others[kind])]
        yield [kind, *counts, f"{statistics.median(spent):.2f} s", f"{max(spent):.2f} s"]


def small_position(game: Any, rng: random.Random, units: int, season: str) -> tuple[State, str]:
    """A few units of two powers about one centre, and the power to advise."""
    board, centre = game.map, rng.choice(sorted(game.map.scs))
    zone = {centre}
    for _ in range(1 if season == "F" else 2):
        zone |= {other.upper()[:3] for place in zone for other in board.abut_list(place)} - {"SWI"}
    powers = rng.sample(sorted(game.powers), 2)
    placed: dict[str, list[str]] = {power: [] for power in game.powers}
    for place in rng.sample(sorted(zone), min(units, len(zone))):
        kinds = [f"{arm} {coast}" for arm in "AF" for coast in sorted(board.find_coasts(place))]
        placed[rng.choice(powers)].append(rng.choice(list(filter(board.is_valid_unit, kinds))))
    centres: dict[str, list[str]] = {power: [] for power in game.powers}
    centres[rng.choice(powers)] = [centre]
    return {"name": f"{season}1905M", "units": placed, "centers": centres}, powers[0]


class Referee:
    """Plays a year out in every way, by the peer's rules."""

    def __init__(self, power: str, centres: list[str]) -> None:
        self.game, self.power, self.centres = Game(), power, {centre.upper() for centre in centres}
        self.adjudications = 0
        self.known: dict[str, bool] = {}

    def holds(self, state: State, bought: list[str]) -> bool:
        """Whether we end the year with the centres, whatever the units do that aren't bought."""
        if not state["name"].startswith(("S1905", "F1905")):
            return self.centres <= set(state["centers"][self.power])
        key = repr([bought, *(state.get(part) for part in ("name", "units", "retreats"))])
        if key not in self.known:
            self.game.set_state(state)
            is_retreat = self.game.phase_type == "R"
            ours: list[list[tuple[str, str]]] = []
            theirs: list[list[tuple[str, str]]] = []
            for power, menu in menus(self.game):
                orders = [(power, order) for order in [o for o in menu if o in bought] or menu]
                (ours if is_retreat and power == self.power else theirs).append(orders)
            self.known[key] = any(
                all(self.after(state, [*mine, *his]) for his in itertools.product(*theirs))
                for mine in itertools.product(*ours)
            )
        return self.known[key]

    def after(self, state: State, orders: list[tuple[str, str]]) -> bool:
        self.game.set_state(state)
        process(self.game, orders)
        self.adjudications += state["name"].endswith("M")
        return self.holds(self.game.get_state(), [])


def check_wins(binary: Path, wanted: int, rng: random.Random) -> Iterator[list[str]]:
    game = Game()
    for season, units, name in [("F", 3, "Fall"), ("F", 4, "Fall"), ("S", 2, "Spring")]:
        theatres = ways = adjudications = upset = 0
        while theatres < (wanted if season == "F" else wanted // 4):
            state, power = small_position(game, rng, units, season)
            for theatre in advise(binary, state, power)[0]["theatres"]:
                plan, seasons = theatre["plan"], theatre["seasons"]
                wins_now = len(seasons) == 1 if season == "F" else " then win else " in plan
                # Where two centres share a unit, a win may be of either.
                if len(theatre["centres"]) > 1 or not wins_now or "if" in plan[2:]:
                    continue
                referee = Referee(power, theatre["centres"])
                for way in seasons[0]["orders"]:
                    if referee.holds(state, [order.upper() for order in way]):
                        ways += 1
                    elif theatre["convoys"]:
                        upset += 1
                    else:
                        sys.exit(
                            f"{way} doesn't win {theatre['name']} for {power}\n{json.dumps(state)}"
                        )
                theatres, adjudications = theatres + 1, adjudications + referee.adjudications
        yield [
            f"{name}, {units} units",
            *(f"{n:,}" for n in (theatres, ways, upset, adjudications)),
        ]


def main() -> None:
    parser = argparse.ArgumentParser(prog="benchmarks/run payola", description=__doc__)
    parser.add_argument("--positions", type=int, default=200, help="of a season of movement")
    parser.add_argument("--theatres", type=int, default=20, help="small ones, of each kind")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--binary", type=Path, default=ZERMELO)
    options = parser.parse_args()
    if options.positions:
        rows = check_legality(options.binary, options.positions, random.Random(options.seed))
        headings = ["Season", "Positions", "Orders sent", "Orders weighed", "Median", "Slowest"]
        print_table(headings, rows)
        print()
    if options.theatres:
        rows = check_wins(options.binary, options.theatres, random.Random(options.seed))
        headings = [
            "Position",
            "Theatres",
            "Ways that win",
            "Upset by a named convoy",
            "Adjudications",
        ]
        print_table(headings, rows)


if __name__ == "__main__":
    main()
