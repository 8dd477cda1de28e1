"""Time Viewpoints beside a plain script, and check its speed targets as ratios within this one run.

    python benchmarks/run.py --baseline baseline.py --data FOLDER --rows 100000 1000000 10000000

Without --baseline or --data, the parts that need them are left out. It exits with 1 if a target is missed.
"""

import argparse
import json
import re
import statistics
import sys
import tempfile
from dataclasses import asdict
from pathlib import Path

import features
import pages
import reading
from joblib import cpu_count
from meter import Bench, Timing, empty_archive
from numpy.random import default_rng

from viewpoints.graph.matrix import largest_component, undirected
from viewpoints.graph.nulls import NullModel
from viewpoints.graph.partition import metis
from viewpoints.synthetic import Debate

PARTS = ["main", "features", "polarization", "real", "shapes", "reading"]
MILLION = 1_000_000
SHAPES = {"one viral post": {"viral": 0.8}, "no reposts": {"reposts": 0}, "long posts": {"sentences": 30}}


class Run:
    def __init__(self, options: argparse.Namespace, folder: Path) -> None:
        self.options, self.folder = options, folder
        self.timings: list[Timing] = []
        self.targets: list[dict[str, object]] = []

    def check(self, name: str, value: float, *, least: float = 0, most: float = float("inf")) -> None:
        goal = (
            f"{least} to {most}"
            if least and most < float("inf")
            else f"at least {least}"
            if least
            else f"at most {most}"
        )
        self.targets.append({"name": name, "value": value, "goal": goal, "met": bool(least <= value <= most)})

    def debate(self, rows: int, **settings: float) -> Path:
        path = self.folder / f"{rows}-{'-'.join(f'{name}={value}' for name, value in settings.items())}.csv"
        if not path.exists():
            Debate(rows, **settings).write_csv(path)
        return path

    def main(self) -> None:
        seconds = {}
        for rows in self.options.rows:
            label, path = f"{rows:,} rows", self.debate(rows)
            with empty_archive(self.timings, label) as bench:
                before = len(self.timings)
                ours = seconds[rows] = features.main_job(bench, "large", path)
                if rows > MILLION:
                    peak = max(timing.together_mb for timing in self.timings[before:])
                    self.check(f"{label}: GB of client and server", peak / 1024, most=8)
                if rows == max(self.options.rows):
                    self.neighbours(bench)
            if self.options.baseline and rows <= MILLION:
                self.against_baseline(rows, ours)
            for step, most in (("load", 12), ("discover", 15), ("polarization", 15)) if rows // 10 in seconds else ():
                self.check(f"{label}: {step}, times a tenth of it", ours[step] / seconds[rows // 10][step], most=most)

    def against_baseline(self, rows: int, first: dict[str, float]) -> None:
        path = self.debate(rows)
        with empty_archive(self.timings, f"{rows:,} rows") as bench:
            store, explain = (
                bench.process("baseline", job, self.options.baseline, job, path) for job in ("store", "explain")
            )
        if rows != MILLION:
            return
        # Only an empty archive can take the offline importer.
        with empty_archive(self.timings, "a second topic") as bench:
            bench.archive.load("small", self.debate(10_000, seed=2))
            second = features.main_job(bench, "large", path)
        for which, ours in (("first", first), ("second", second)):
            job = ours["load"] + ours["discover"] + ours["terms"]
            self.check(f"Main job on an archive's {which} topic, times the baseline", (store + explain) / job, least=2)
        self.check("Drill-down, times the baseline", explain / first["about"], least=25)

    def neighbours(self, large: Bench) -> None:
        """A small topic, and an append, beside the large topic and in an archive of their own."""
        small, more = self.debate(20_000, seed=1), self.debate(10_000, seed=2)

        def cost(bench: Bench, target: str) -> tuple[float, float]:
            bench.data = f"small, {'beside' if target == 'large' else 'alone'}"
            # The first topic only warms the server up, as the large one has done for its own.
            costs = [sum(features.main_job(bench, name, small).values()) for name in ("warming", "small")]
            return costs[1], bench.command("load 10,000 more", "load", target, more)

        beside = cost(large, "large")
        with empty_archive(self.timings, "") as bench:
            alone = cost(bench, "new")
        self.check("A small topic beside the largest, times alone", beside[0] / alone[0], most=1.5)
        self.check("An append to the largest, times loading it alone", beside[1] / alone[1], most=1.5)

    def features(self) -> None:
        rows = max((rows for rows in self.options.rows if rows <= MILLION), default=MILLION)
        with empty_archive(self.timings, f"{rows:,} rows") as bench:
            bench.call("load", lambda: bench.archive.load("large", self.debate(rows)))
            bench.archive["large"].discover()
            bench.archive["large"].polarization()
            features.commands(bench, "large")
            web = pages.measure(bench, "large", self.debate(50_000, seed=3))
            features.calls(bench, "large")
            features.upkeep(bench, "large", self.debate(rows))
        for step in ("pages", "drill-downs"):
            self.check(f"{rows:,} rows: seconds for {step}, 95th percentile", web[step], most=0.5)
        self.check(f"Errors in {web['requests']} requests during a load", web["errors"], most=0)

    def polarization(self) -> None:
        if not (self.options.data and self.options.baseline):
            return
        edges = self.options.data / "sides/us-midterms-2010/edges.csv"
        with empty_archive(self.timings, "us-midterms-2010") as bench:
            bench.command("load", "load", "midterms", edges)
            theirs = bench.process("baseline", "polarization", self.options.baseline, "polarization", edges)
            their_score = float(re.search(r"normalized (\S+)", bench.output)[1])
            whole = [bench.command("polarization", "polarization", "midterms", "--seed", seed) for seed in range(1, 6)]
            topic = bench.archive["midterms"]
            low, high = topic.polarization(method="paper").interval
            called = [
                bench.call("polarization", lambda seed=seed: topic.polarization(seed=seed)) for seed in range(6, 11)
            ]
            graph = largest_component(undirected(topic.projection()))[0]
            model = NullModel.of(graph, "dk2")
            draws = [largest_component(model.draw(default_rng(seed)))[0] for seed in range(50)]
            bare = [
                bench.call(
                    "51 METIS calls", lambda: [metis(each, 2, ufactor=400, symmetric=True) for each in (graph, *draws)]
                )
                for _ in called
            ]
            floor = statistics.median(bare) / cpu_count()
        self.check("Polarization in Python, times the baseline", theirs / statistics.median(called), least=40)
        self.check("Polarization as a process, times the baseline", theirs / statistics.median(whole), least=20)
        self.check("Polarization, times 51 METIS calls over the cores", statistics.median(called) / floor, most=1.5)
        self.check("The baseline's score, within our interval", their_score, least=round(low, 4), most=round(high, 4))

    def real(self) -> None:
        for name in ("us-congress-2019", "gop-debate-2015", "us-election-2016") if self.options.data else ():
            path = self.options.data / f"posts/{name}.csv"
            with empty_archive(self.timings, name) as bench:
                features.main_job(bench, name, path)

    def shapes(self) -> None:
        with empty_archive(self.timings, "") as bench:
            for shape, settings in ({"ordinary": {}} | SHAPES).items():
                bench.data = shape
                features.main_job(bench, shape, self.debate(100_000, **settings))
            pieces = Debate(100_000, seed=4).frame()
            pieces = [pieces[start : start + 1000] for start in range(0, len(pieces), 1000)]
            bench.data = "100 x 1,000 rows"
            bench.call("as topics", lambda: [bench.archive.load(f"small {n}", piece) for n, piece in enumerate(pieces)])
            bench.call("as appends", lambda: [bench.archive.load("appended", piece) for piece in pieces])
            bench.command("topics", "topics")

    def reading(self) -> None:
        figures = reading.measure()
        self.check("Reading v2 JSON, times twarc-csv", figures["speedup"], least=5)
        self.check(
            "Its memory at ten times the size", figures["megabytes_at_ten_times"] / figures["megabytes"], most=1.25
        )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rows", type=int, nargs="+", default=[100_000], help="sizes of the synthetic debates")
    parser.add_argument("--baseline", type=Path, help="a script with the jobs store, explain and polarization")
    parser.add_argument("--data", type=Path, help="a folder with the real debates, in posts/ and sides/")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--json", type=Path, help="write every figure here too")
    options = parser.parse_args()
    options.rows.sort()
    with tempfile.TemporaryDirectory(prefix="viewpoints-benchmark-") as folder:
        run = Run(options, Path(folder))
        for part in options.only:
            getattr(run, part)()
    for target in run.targets:
        print(f"{'met   ' if target['met'] else 'MISSED'} {target['name']}: {target['value']:.3g} ({target['goal']})")
    if options.json:
        options.json.write_text(
            json.dumps({"timings": list(map(asdict, run.timings)), "targets": run.targets}, indent=1)
        )
    return int(not all(target["met"] for target in run.targets))


if __name__ == "__main__":
    sys.exit(main())
