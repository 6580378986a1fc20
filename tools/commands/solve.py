"""`crownhead solve`."""

from __future__ import annotations

from pathlib import Path

import click

from ... import engine, tablebase
from ...engine import proof
from ...engine.rules.outcome import Result
from ...engine.runtime.workers import usable_cores
from ...engine.settings import SOLVER_MEMORY_MB
from ..reporting.output import json_option, notify, print_json
from ..reporting.progress import duration_text, showing_progress
from .common import guard_files, line_text, open_tables, tables_file, verdict_field, verdict_lines
from .options import folder_option, memory_option, output_file, scheduler_option, threads_option
from .position import POSITION_HELP, GivenPosition, position_argument

DEFAULT_SECONDS = 60


@click.command("solve", epilog=POSITION_HELP)
@position_argument
@click.option("--time", "seconds", type=click.FloatRange(0), help="Seconds.  [default: 60, unless --nodes]")
@click.option("--nodes", type=click.IntRange(1), help="Give up after this many positions.")
@memory_option
@click.option("--proof", "proof_file", type=output_file, help="Save the proof of whatever is proved.")
@click.option(
    "--work",
    type=click.Path(file_okay=False, path_type=Path),
    help="Keep the work in this folder, and go on from what it holds.",
)
@threads_option
@scheduler_option
@folder_option
@json_option
def command(
    position: GivenPosition,
    seconds: float | None,
    nodes: int | None,
    memory: int | None,
    proof_file: Path | None,
    work: Path | None,
    threads: int | None,
    scheduler: str | None,
    folder: Path | None,
    as_json: bool,
) -> None:
    """Prove POSITION won, lost or drawn. Ctrl-C gives what is proved so far."""
    from ...engine.proof.search.work import DATA_FILE as WORK_FILE

    board, memory_mb = position.board(), _memory_mb(memory)
    guard_files([proof_file], [position.source, tables_file(folder), work and work / WORK_FILE])
    if threads is None and scheduler is None:
        threads = usable_cores() if nodes is None else 1  # a count of nodes asks for a run that repeats
    if seconds is None and nodes is None:
        seconds = DEFAULT_SECONDS
    tables = open_tables(folder, board.variant)
    solution = None
    with showing_progress("Loading the solver") as progress:

        def report(so_far: proof.Solution) -> None:
            nonlocal solution
            solution = so_far
            proved = _bounds(so_far) or "nothing"
            progress.status(f"{so_far.seconds:.0f} s, {so_far.nodes:,} positions: {proved} proved so far")

        try:
            solution = proof.solve(
                board,
                tables,
                time=seconds,
                nodes=nodes,
                memory_mb=memory_mb,
                report=report,
                work=work,
                threads=threads,
                scheduler=scheduler,
            )
        except KeyboardInterrupt:
            if solution is None:
                raise
    in_game = proof.result_in_game(board, solution, tables)
    if as_json:
        print_json({"fen": board.fen(), **_fields(solution), **verdict_field(in_game, solution.result)})
    else:
        click.echo("\n".join([str(board), "", *_text(solution, board, in_game)]))
    if proof_file and solution.proof:
        solution.proof.save(proof_file)
    elif proof_file:
        notify(f"Nothing is proved, so {proof_file} was not written.")
    if solution.missing_table and not as_json:
        click.echo(_advice(tablebase.Material.parse(solution.missing_table), tables, folder))


def _advice(material: tablebase.Material, tables: tablebase.Tablebase, folder: Path | None) -> str:
    from ...tablebase.building.planning.budget import size_text
    from ...tablebase.indexing.materials import MAX_TABLE_PIECES

    start = f"Kings are wandering, most often in {material}"
    if material.pieces > MAX_TABLE_PIECES:
        return f"{start}, and no table can have so many pieces."
    if not isinstance(tables, tablebase.Tablebase):  # another program's database
        return f"{start}, which a table would settle."
    cost = tablebase.estimate_build(folder, materials=[material], wdl_only=True, variant=tables.variant)
    options = f' --dir "{folder}"' * (folder is not None)
    options += f" --variant {tables.variant}" * (tables.variant is not engine.Variant.ENGLISH)
    return (
        f"{start}. That table takes about {duration_text(cost.seconds)} and {size_text(cost.disk_bytes)}:\n"
        f"  crownhead tb build --material {material} --wdl-only{options}"
    )


def _memory_mb(limit: int | None) -> int:
    from ...engine.runtime.memory import available_memory

    if limit is None:
        return max(min(available_memory() * 3 // 4 >> 20, SOLVER_MEMORY_MB.most), SOLVER_MEMORY_MB.least)
    if limit >> 20 < SOLVER_MEMORY_MB.least:
        raise click.BadParameter(f"it must be at least {SOLVER_MEMORY_MB.least}MiB", param_hint="--memory")
    return min(limit >> 20, SOLVER_MEMORY_MB.most)


def _bounds(solution: proof.Solution) -> str | None:
    from ...engine.proof.proof import describe_bounds

    return describe_bounds(solution.at_least, solution.at_most)


def _fields(solution: proof.Solution) -> dict[str, object]:
    opinion = solution.opinion
    return {
        "result": solution.result or "unknown",
        "at_least": solution.at_least,
        "at_most": solution.at_most,
        "bestmove": solution.best_move and str(solution.best_move),
        "line": [str(move) for move in solution.line],
        "opinion": {"cp": opinion.score.cp, "moves": [str(move) for move in opinion.moves]},
        "proof_size": solution.proof and solution.proof.size,
        "nodes": solution.nodes,
        "seconds": solution.seconds,
        "out_of_memory": solution.out_of_memory,
        "missing_table": solution.missing_table,
    }


def _text(solution: proof.Solution, board: engine.Board, in_game: Result | None) -> list[str]:
    lines = [f"Result:     {solution.result or 'unknown'}, with {board.turn} to move"]
    if solution.result is None:
        lines[0] += f" ({'out of memory' if solution.out_of_memory else 'the search was cut short'})"
        lines.append(f"Proved:     {_bounds(solution) or 'nothing'}")
    if solution.line:
        name = "Best try: " if solution.result is Result.LOSS else "Key move: "
        lines += [f"{name}  {solution.best_move}", f"Main line:  {line_text(solution.line)}"]
    lines += verdict_lines(board.draw_rules, in_game, solution.result)
    if solution.result is None:
        opinion = solution.opinion
        lines.append(f"Engine's opinion, not proved:  {opinion.score}  {line_text(opinion.moves)}")
    searched = f"Searched:   {solution.nodes:,} positions in {solution.seconds:.2f} s"
    return [
        *lines,
        f"{searched}; moves in the proof: {solution.proof.size:,}" if solution.proof else searched,
    ]
