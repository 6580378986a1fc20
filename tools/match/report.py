"""Standings in words and as JSON."""

from dataclasses import asdict

from .record import GameRecord
from .schedule import first_color_in, pairing_of
from .standings import Contender, HeadToHead, Standings
from .statistics import Estimate, Sprt, normalized_elo


def json_results(standings: Standings) -> list[dict[str, object]]:
    """An object for each pairing."""
    return [_json_result(result, standings) for result in standings.results]


def summary(standings: Standings) -> str:
    sections = [_describe(result, standings.match.sprt) for result in standings.results]
    if len(sections) > 1:
        sections.append(_ranking(standings))
    if standings.runner_seconds_per_move is not None:
        sections[-1] += (
            f"\nRunner    {standings.runner_seconds_per_move * 1000:.2f} ms of processor time a move"
        )
    return "\n\n".join(sections)


def progress_line(standings: Standings) -> str:
    if len(standings.results) > 1:
        name, points, games = _ranked(standings)[0]
        return f"{name} leads with {points:g} of {games}"
    result, sprt = standings.results[0], standings.match.sprt
    line = f"+{result.wins} -{result.losses} ={result.draws}"
    if estimate := result.estimate:
        line += f"  Elo {estimate.elo:+.1f} +/- {estimate.error:.1f}"
    return line + (f"  {_llr(sprt, result)}" if sprt else "")


def forfeit_line(standings: Standings, record: GameRecord) -> str:
    first, second = pairing_of(standings.match, record.number)
    loser = second if record.ruling.winner is first_color_in(record.number) else first
    return f"Game {record.number}: {standings.names[loser]} forfeits: {record.ruling.reason}"


def _json_result(result: HeadToHead, standings: Standings) -> dict[str, object]:
    estimate, sprt = result.estimate, standings.match.sprt
    nelo, nelo_error = normalized_elo(result.pentanomial) or (None, None)
    return {
        "games": result.games,
        "wins": result.wins,
        "losses": result.losses,
        "draws": result.draws,
        "pentanomial": list(result.pentanomial),
        "repeated_pairs": result.repeated_pairs,
        "elo": estimate and estimate.elo,
        "elo_error": estimate and estimate.error,
        "elo_low": estimate and estimate.low,
        "elo_high": estimate and estimate.high,
        "nelo": nelo,
        "nelo_error": nelo_error,
        "los": estimate and estimate.superiority,
        "sprt": sprt
        and {
            **asdict(sprt),
            "llr": sprt.llr(result.pentanomial),
            "bounds": sprt.bounds,
            "accepted": standings.accepted,
        },
        "engines": [
            {"name": contender.name, **asdict(contender.usage), "forfeits": dict(contender.forfeits)}
            for contender in (result.first, result.second)
        ],
        "runner_seconds_per_move": standings.runner_seconds_per_move,
    }


def _describe(result: HeadToHead, sprt: Sprt | None) -> str:
    first, second, estimate = result.first, result.second, result.estimate
    share = f" ({(result.wins + result.draws / 2) / result.games:.1%})" if result.games else ""
    rows = [
        ("Games", f"{result.games}: {result.wins} won, {result.losses} lost, {result.draws} drawn{share}"),
        ("Pairs", f"{list(result.pentanomial)} with 0, 0.5, 1, 1.5 and 2 points"),
        ("Elo", _elo(estimate) if estimate else "unknown until a pair of games has ended"),
    ]
    if normalized := normalized_elo(result.pentanomial):
        rows.append(("nElo", "{:+.1f} +/- {:.1f}".format(*normalized)))
    if estimate:
        rows.append(("LOS", f"{estimate.superiority:.1%}"))
    if sprt:
        rows.append(("SPRT", f"{_decision(sprt, result)}; {_llr(sprt, result)}"))
    rows += [
        ("Forfeits", "; ".join(map(_forfeits, (first, second)))),
        ("Time", _time(first)),
        ("", _time(second)),
    ]
    if result.repeated_pairs:
        repeated = (
            f"{result.repeated_pairs} of {result.pentanomial.pairs} pairs repeat an earlier one move for move"
        )
        rows.append(("Warning", f"{repeated}, so the interval is too narrow: use more openings"))
    return "\n".join([f"{first.name} against {second.name}", *(f"{label:10}{text}" for label, text in rows)])


def _elo(estimate: Estimate) -> str:
    if estimate.high is None:
        return f"above {estimate.low:+.1f} (every pair was won)"
    if estimate.low is None:
        return f"below {estimate.high:+.1f} (every pair was lost)"
    return f"{estimate.elo:+.1f} +/- {estimate.error:.1f} (95%: {estimate.low:+.1f} to {estimate.high:+.1f})"


def _decision(sprt: Sprt, result: HeadToHead) -> str:
    unit = "nElo" if sprt.model == "normalized" else "Elo"
    return {
        "H0": f"H0 accepted: {sprt.elo0:g} {unit} rather than {sprt.elo1:g}",
        "H1": f"H1 accepted: {sprt.elo1:g} {unit} rather than {sprt.elo0:g}",
        None: f"undecided between {sprt.elo0:g} and {sprt.elo1:g} {unit}",
    }[sprt.accepted(result.pentanomial)]


def _llr(sprt: Sprt, result: HeadToHead) -> str:
    lower, upper = sprt.bounds
    return f"LLR {sprt.llr(result.pentanomial):.2f} ({lower:.2f}, {upper:.2f})"


def _forfeits(contender: Contender) -> str:
    kinds = ", ".join(f"{cause}: {count}" for cause, count in contender.forfeits.items())
    return f"{contender.name} {contender.forfeits.total()}" + (f" ({kinds})" if kinds else "")


def _time(contender: Contender) -> str:
    usage = contender.usage
    each = f", {usage.seconds / usage.moves * 1000:.1f} ms a move" if usage.moves else ""
    return f"{contender.name} {usage.seconds:.1f} s{each}, {usage.cpu_seconds:.1f} s of processor time"


def _ranked(standings: Standings) -> list[tuple[str, float, int]]:
    """Each engine's name, points and games, the best share of points first."""
    points, games = dict.fromkeys(standings.names, 0.0), dict.fromkeys(standings.names, 0)
    for result in standings.results:
        for contender, wins in ((result.first, result.wins), (result.second, result.losses)):
            points[contender.name] += wins + result.draws / 2
            games[contender.name] += result.games
    rows = [(name, points[name], games[name]) for name in standings.names]
    return sorted(rows, key=lambda row: -row[1] / max(row[2], 1))


def _ranking(standings: Standings) -> str:
    width = max(map(len, standings.names))
    return "\n".join(
        f"{place:2}. {name:{width}}  {points:g} of {games} ({points / max(games, 1):.1%})"
        for place, (name, points, games) in enumerate(_ranked(standings), 1)
    )
