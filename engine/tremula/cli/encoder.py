"""The callbacks of --download and --encoder, which hold for as long as the command runs."""

from pathlib import Path

from typer import Context

from tremula.cli import console


def allow_download(context: Context, allowed: bool) -> bool:
    if allowed:
        from tremula.parsers.encoder import hub

        context.with_resource(hub.when_missing(_download))
    return allowed


def _download() -> None:
    from tremula.parsers.encoder import hub

    console.note(f"Downloading {hub.PINNED.offer}.")
    with console.progress_bar("Megabytes", log=True) as progress:
        shown = -1

        def report(done: int, total: int) -> None:
            nonlocal shown
            if (step := 20 * done // total) > shown:  # In a log, each report is a line.
                shown = step
                progress(done // 10**6, total // 10**6)

        folder = hub.download(report)
    console.note(f"The encoder is in {folder}")


def name_folder(context: Context, folder: Path | None) -> Path | None:
    if folder:
        from tremula.parsers.encoder import hub

        context.with_resource(hub.from_folder(folder))
    return folder
