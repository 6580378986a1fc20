"""`crownhead train`."""

from collections.abc import Callable
from pathlib import Path

import click

from ...engine.evaluation.network import Network, network_for
from ...engine.rules.variant import Variant
from ...engine.runtime.workers import open_workers
from ..match.statistics import Pentanomial, estimate
from ..reporting.output import json_option, print_json
from ..reporting.progress import showing_progress
from .common import guard_files, open_tables
from .options import scheduler_option, threads_option, variant_option

COUNT = click.IntRange(1, 10**9)
FOLDER = click.Path(file_okay=False, path_type=Path)
NETWORK_HELP = "A network's file, shipped, or blank for one that has learnt nothing."

games_option = click.option("--games", type=COUNT, default=20_000, show_default=True)
nodes_option = click.option(
    "--nodes", type=COUNT, default=1000, show_default=True, help="Nodes a move, at least."
)
epochs_option = click.option("--epochs", type=click.IntRange(1, 10_000), default=4, show_default=True)
output_option = click.option(
    "--output", required=True, type=click.Path(dir_okay=False, path_type=Path), help="The new network."
)
seed_option = click.option("--seed", type=click.IntRange(0), default=0, show_default=True)
tables_option = click.option(
    "--dir", "tables", type=FOLDER, help="The tables to play with.  [default: the usual]"
)


def rate_option(default: float) -> Callable[[Callable[..., None]], Callable[..., None]]:
    rates = click.FloatRange(0, 1, min_open=True)
    return click.option(
        "--rate", type=rates, default=default, show_default=True, help="The first learning rate."
    )


@click.group("train")
def command() -> None:
    """Train the evaluation on games and tables. An interrupted command goes on when it is run again."""


@command.command("play")
@click.argument("folder", type=FOLDER)
@click.option("--network", default="shipped", show_default=True, help=NETWORK_HELP)
@games_option
@nodes_option
@variant_option
@seed_option
@threads_option
@scheduler_option
@tables_option
def play(
    folder: Path,
    network: str,
    games: int,
    nodes: int,
    variant: Variant,
    seed: int,
    threads: int | None,
    scheduler: str | None,
    tables: Path | None,
) -> None:
    """Play games and keep their samples in FOLDER."""
    from ..training.selfplay import Player, generate

    player = Player(_network(network, variant), nodes, open_tables(tables, variant))
    with open_workers(threads, scheduler) as workers, showing_progress("Playing", "games") as progress:
        shards = generate(folder, player, games, seed, workers, progress)
    click.echo(f"{games:,} games in {len(shards):,} files in {folder}")


@command.command("label")
@click.argument("folder", type=FOLDER)
@click.option("--network", default="shipped", show_default=True, help=NETWORK_HELP)
@click.option("--samples", type=COUNT, default=10_000_000, show_default=True)
@variant_option
@seed_option
@threads_option
@scheduler_option
@tables_option
def label(
    folder: Path,
    network: str,
    samples: int,
    variant: Variant,
    seed: int,
    threads: int | None,
    scheduler: str | None,
    tables: Path | None,
) -> None:
    """Have the tables label hard endings, and keep those samples in FOLDER."""
    from ..training.endings import label_endings
    from ..training.selfplay import Player

    player = Player(_network(network, variant), 1, open_tables(tables, variant))
    with open_workers(threads, scheduler) as workers, showing_progress("Labelling", "samples") as progress:
        shards = label_endings(folder, player, samples, seed, workers, progress)
    click.echo(f"{samples:,} samples in {len(shards):,} files in {folder}")


@command.command("fit")
@click.argument("folders", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@output_option
@click.option("--start", help="The network to start from: a file, or shipped.  [default: random weights]")
@epochs_option
@rate_option(0.005)
@variant_option
@seed_option
@threads_option
@json_option
def fit(
    folders: tuple[Path, ...],
    output: Path,
    start: str | None,
    epochs: int,
    rate: float,
    variant: Variant,
    seed: int,
    threads: int | None,
    as_json: bool,
) -> None:
    """Fit a network to the samples in FOLDERS."""
    from ..training import fitting
    from ..training.dataset import datasets_of

    _guard_output(output, start)
    first, schedule = _network(start or "blank", variant), fitting.Schedule(epochs, rate, seed)
    with showing_progress("Fitting") as progress:
        done = fitting.fit(datasets_of(folders, variant), first, schedule, output, progress, threads)
    if as_json:
        print_json(
            {
                "network": done.network.name,
                "samples": done.samples,
                "loss_before": done.loss_before,
                "loss": done.loss,
            }
        )
    else:
        click.echo(
            f"{done.samples:,} samples; held-out loss went from {done.loss_before:.5f} to {done.loss:.5f}"
        )


@command.command("practise")
@output_option
@click.option("--start", default="shipped", show_default=True, help=NETWORK_HELP)
@click.option("--samples", type=click.IntRange(1000, 10**12), default=50_000_000, show_default=True)
@click.option("--depth", type=click.IntRange(1, 20), default=1, show_default=True, help="Plies a search.")
@rate_option(0.002)
@click.option(
    "--keep",
    type=click.FloatRange(0, 1, max_open=True),
    default=0.5,
    show_default=True,
    help="The share of the first weights in the new ones.",
)
@variant_option
@seed_option
@threads_option
@tables_option
@json_option
def practise(
    output: Path,
    start: str,
    samples: int,
    depth: int,
    rate: float,
    keep: float,
    variant: Variant,
    seed: int,
    threads: int | None,
    tables: Path | None,
    as_json: bool,
) -> None:
    """Play very quick games into the tables, and learn from them as they go."""
    from ..training.practice import rounds

    _guard_output(output, start)
    first, opened = _network(start, variant), open_tables(tables, variant)
    plan = rounds.Practice(samples, depth, rate, keep, seed)
    with open_workers(threads) as workers, showing_progress("Practising", "samples") as progress:
        network = rounds.practise(first, plan, opened, output, workers, progress)
    if as_json:
        print_json({"network": network.name})
    else:
        click.echo(f"network {network.name} is in {output}")


@command.command("test")
@click.argument("new")
@click.argument("old", default="shipped")
@click.option("--pairs", type=COUNT, default=1000, show_default=True, help="Pairs of games.")
@click.option("--nodes", type=COUNT, default=2000, show_default=True, help="Nodes a move.")
@variant_option
@seed_option
@threads_option
@tables_option
@json_option
def test(
    new: str,
    old: str,
    pairs: int,
    nodes: int,
    variant: Variant,
    seed: int,
    threads: int | None,
    tables: Path | None,
    as_json: bool,
) -> None:
    """Play the network NEW against OLD. Each is a file, shipped or blank."""
    from ..training.duel import duel
    from ..training.selfplay import Player

    networks, opened = (_network(new, variant), _network(old, variant)), open_tables(tables, variant)
    challenger, champion = (Player(network, nodes, opened) for network in networks)
    with open_workers(threads) as workers, showing_progress("Testing", "games") as progress:
        counts = duel(challenger, champion, pairs, seed, workers, progress)
    _print_test(counts, {"network": challenger.network.name}, as_json)


@command.command("run")
@click.argument("folder", type=FOLDER)
@click.option(
    "--generations", type=click.IntRange(1, 999), default=10, show_default=True, help="Stop after this one."
)
@click.option("--start", default="shipped", show_default=True, help=NETWORK_HELP)
@games_option
@nodes_option
@click.option(
    "--endings",
    type=click.IntRange(0, 10**9),
    default=0,
    show_default=True,
    help="Samples for the tables to label in each generation.",
)
@click.option(
    "--window", type=COUNT, default=4, show_default=True, help="How many generations' games to fit."
)
@epochs_option
@rate_option(0.005)
@click.option("--test-pairs", type=COUNT, default=500, show_default=True)
@click.option("--test-nodes", type=COUNT, default=2000, show_default=True)
@variant_option
@seed_option
@threads_option
@scheduler_option
@tables_option
@json_option
def run(
    folder: Path,
    generations: int,
    start: str,
    games: int,
    nodes: int,
    endings: int,
    window: int,
    epochs: int,
    rate: float,
    test_pairs: int,
    test_nodes: int,
    variant: Variant,
    seed: int,
    threads: int | None,
    scheduler: str | None,
    tables: Path | None,
    as_json: bool,
) -> None:
    """Play, fit and test, generation after generation. The champion is FOLDER/best.net."""
    from ..training import generations as loop
    from ..training.fitting import Schedule
    from ..training.selfplay import Player

    if folder.is_dir():
        guard_files([folder / "best.net"], [start])
    first = Player(_network(start, variant), nodes, open_tables(tables, variant))
    plan = loop.Plan(games, window, Schedule(epochs, rate, seed), test_pairs, test_nodes, threads, endings)
    with open_workers(threads, scheduler) as workers, showing_progress("Starting") as progress:
        for done in loop.run(folder, first, generations, plan, workers, progress.stage):
            _print_test(
                done.test,
                {"generation": done.number, "network": done.challenger.name, "won": done.won},
                as_json,
            )


def _guard_output(output: Path, start: str | None) -> None:
    output.parent.mkdir(parents=True, exist_ok=True)
    guard_files([output], [start])
    if output.exists():
        raise click.ClickException(f"{output} exists already: choose another --output")


def _network(name: str, variant: Variant) -> Network:
    if name == "blank":
        return Network(variant=variant)
    return network_for(variant, None if name == "shipped" else Network.load(name))


def _print_test(counts: Pentanomial, about: dict[str, object], as_json: bool) -> None:
    found = estimate(counts)
    assert found is not None  # a test has at least one pair
    if as_json:
        print_json(
            {
                **about,
                "games": 2 * counts.pairs,
                "pairs": list(counts),
                "elo": found.elo,
                "elo_error": found.error,
            }
        )
    else:
        heading = ", ".join(f"{key} {value}" for key, value in about.items())
        click.echo(f"{heading}: {found.elo:+.1f} +/- {found.error:.1f} Elo in {2 * counts.pairs:,} games")
