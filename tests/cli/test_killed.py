"""SIGKILL gives a program no chance to tidy up, and must still cost it nothing that was good."""

import os
import shutil
import signal
import subprocess
import sys
from functools import partial

import pytest

from tests.conftest import ROOT, STORED
from tests.mirror import blob_sha1, mirror
from tremula.experiments.runner import Job, Runner, read_results
from tremula.models import download

DEMO = ROOT / "data" / "demo"
WRITTEN = 300

# The system signals a process whose file grows past a size, so the kill lands inside the write.
KILLED_WHILE_WRITING = f"""
import os, resource, signal
signal.signal(signal.SIGXFSZ, lambda *_: os.kill(os.getpid(), signal.SIGKILL))
resource.setrlimit(resource.RLIMIT_FSIZE, ({WRITTEN}, {WRITTEN}))
"""


def kill_while_writing(code, *args, folder, partial_file=".*.part"):
    command = [sys.executable, "-B", "-c", KILLED_WHILE_WRITING + code, *map(str, args)]
    ended = subprocess.run(command, capture_output=True, timeout=300)
    assert ended.returncode == -signal.SIGKILL, ended.stderr
    assert WRITTEN in [path.stat().st_size for path in folder.rglob(partial_file)]


@pytest.mark.parametrize(
    "command",
    [
        ("train", DEMO / "de.conllu", "--parser", "shift-reduce", "--epochs", 1),
        ("parse", "OUT", "-m", STORED / "shift-reduce-v1.npz", "-k", 5),
    ],
    ids=["train", "parse onto its input"],
)
def test_a_killed_command_leaves_the_good_file(run, tmp_path, command):
    output = tmp_path / "out"
    shutil.copy(DEMO / "de.conllu", output)
    words = [output if word == "OUT" else word for word in (*command, "-o", "OUT")]
    assert run(*words).status == 0
    good = output.read_bytes()
    kill_while_writing("from tremula.cli import main; main()", *words, folder=tmp_path)
    assert output.read_bytes() == good
    assert run(*words).status == 0


def test_a_killed_download_is_not_taken_for_a_treebank_and_resumes(tmp_path, monkeypatch):
    contents = {"da-ud-dev.conllu": b"#" * (WRITTEN // 2), "da-ud-test.conllu": b"#" * 2 * WRITTEN}
    files = tuple(download.File(name, "abc", blob_sha1(text)) for name, text in contents.items())
    catalogue = {"Danish-DDT": download.catalogue()["Danish-DDT"]._replace(files=files)}
    monkeypatch.setattr(download, "catalogue", lambda: catalogue)
    code = f"""
from tremula.models import download
from tremula.models.download import Entry, File
download.catalogue = lambda: {catalogue!r}
download.fetch("Danish-DDT")
"""
    with mirror() as server:
        server.files = {f"/UD_Danish-DDT/abc/{name}": text for name, text in contents.items()}
        monkeypatch.setenv("TREMULA_DOWNLOAD_URL", server.url)
        monkeypatch.setenv("TREMULA_CACHE", str(tmp_path))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        kill_while_writing(code, folder=tmp_path, partial_file="tmp*")
        assert [path.name for path in tmp_path.rglob("*.conllu")] == ["da-ud-dev.conllu"]
        assert not catalogue["Danish-DDT"].downloaded
        folder = download.fetch("Danish-DDT")
    assert {path.name: path.read_bytes() for path in folder.glob("*.conllu")} == contents
    first, second = server.files
    assert server.asked == [first, second, second]


def test_a_killed_experiment_leaves_no_workers_and_resumes(run, tiny_treebanks, tmp_path):
    command = ["experiment", "full", "--treebanks", tiny_treebanks, "-o"]
    killed = tmp_path / "killed"
    last = killed / "jobs" / "mixed-Greek-GDT.json"
    last.parent.mkdir(parents=True)
    os.mkfifo(last)  # Writing to it blocks, so the run cannot end before it is killed.
    words = [sys.executable, "-m", "tremula", *command, killed, "--workers", "2"]
    with subprocess.Popen(words, stderr=subprocess.PIPE, text=True) as process:
        assert any(line.startswith("Jobs: 1 of") for line in process.stderr)
        process.kill()
        process.communicate(timeout=60)  # The pipe stays open for as long as any worker lives.
    assert process.returncode == -signal.SIGKILL
    last.unlink()
    done = {path: path.stat().st_mtime_ns for path in killed.glob("jobs/*.json")}
    assert 0 < len(done) < 6

    assert run(*command, killed, "--workers", 1).err.startswith(f"Jobs: {len(done)} of 6")
    assert done == {path: path.stat().st_mtime_ns for path in done}
    scores = read_results(killed).tables["scores"]
    assert scores.groupby("corpus")["mom_uas"].count().tolist() == [4, 4, 4]


def test_a_killed_worker_is_named(tmp_path):
    jobs = [Job(name, partial(signal.raise_signal, signal.SIGKILL)) for name in "ab"]
    with pytest.raises(ChildProcessError, match="worker was killed"):
        Runner(tmp_path, workers=2).run({}, jobs)
