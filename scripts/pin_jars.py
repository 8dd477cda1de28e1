"""Rewrite the list of jars that make up the local server. Run it to move to another Neo4j release.

    python scripts/pin_jars.py 2026.01.4 2.26.0

Each release of Graph Data Science fits one release of Neo4j.
"""

import argparse
import csv
from concurrent.futures import ThreadPoolExecutor
from dataclasses import astuple, fields
from pathlib import Path

import jgo
from jgo.maven import Artifact

from viewpoints.store import jars, maven

USAGE_REPORTER = "neo4j-udc"


def resolve(neo4j: str, gds: str) -> list[Artifact]:
    """Every jar of both. Where they want different versions of a library, Neo4j's is kept."""
    plugin = jgo.resolve(f"{jars.GDS_GROUP}:opengds-extension:{gds}+{jars.GDS_GROUP}:proc:{gds}")
    server = jgo.resolve(f"org.neo4j:neo4j:{neo4j}")
    chosen = {
        (artifact.groupId, artifact.artifactId, artifact.classifier): artifact
        for artifact in [*plugin, *server]
        if artifact.packaging != "pom" and artifact.artifactId != USAGE_REPORTER
    }
    return [chosen[key] for key in sorted(chosen)]


def pin(artifact: Artifact) -> jars.Jar:
    path = artifact.resolve()
    coordinates = artifact.groupId, artifact.artifactId, artifact.version, artifact.classifier
    return jars.Jar(*coordinates, path.stat().st_size, jars.sha256(path))


def write(neo4j: str, gds: str, listing: Path) -> None:
    with ThreadPoolExecutor(maven.THREADS) as pool:
        pinned = list(pool.map(pin, resolve(neo4j, gds)))
    with listing.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(field.name for field in fields(jars.Jar))
        writer.writerows(map(astuple, pinned))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("neo4j", help="release of Neo4j")
    parser.add_argument("gds", help="release of Graph Data Science")
    options = parser.parse_args()
    write(options.neo4j, options.gds, jars.PINNED)


if __name__ == "__main__":
    main()
