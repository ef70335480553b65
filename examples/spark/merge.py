"""Merges a fleet's profiles on Spark: prof sums each partition, then the sums, in a tree."""

from __future__ import annotations

import argparse
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote, unquote

from pyspark import RDD, SparkFiles
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.functions import input_file_name

FAN_IN = 32
ALL = "all"

# Which output a sum belongs to, and its place among the sums of one level of the tree.
Place = tuple[str, int]


@dataclass
class Sum:
    pprof: bytes = b""  # empty if no file had samples
    file_count: int = 0
    bad_files: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


@dataclass
class Job:
    program: str  # prof's name among the files that Spark has sent to the executors
    options: list[str]
    key_pattern: str | None

    def key_of(self, path: str) -> str | None:
        if self.key_pattern is None:
            return ALL
        match = re.search(self.key_pattern, path)
        return match and match.group(match.lastindex or 0)

    def run_prof(self, folder: str, names: list[str], options: list[str]) -> tuple[bytes, list[str]]:
        """The sum of the files, and prof's messages."""
        command = [SparkFiles.get(self.program), "merge", "-j1", "--to=pprof", "--files-from=-"]
        done = subprocess.run(
            command + options, input="\n".join(names).encode(), cwd=folder, capture_output=True
        )
        messages = done.stderr.decode(errors="replace").splitlines()
        if done.returncode != 0 and not any(line.endswith("has any samples") for line in messages):
            raise RuntimeError("\n".join(messages))
        return done.stdout, re.findall(r"(?m)^prof: warning: (.*)", "\n".join(messages))

    def sum_partition(
        self, index: int, files: Iterable[tuple[str, bytes]]
    ) -> Iterator[tuple[Place, Sum]]:
        # Files are saved under their numbers, so that no path can be mistaken in prof's messages.
        paths: dict[str, str] = {}
        names_by_key: dict[str, list[str]] = defaultdict(list)
        with tempfile.TemporaryDirectory() as folder:
            for number, (path, content) in enumerate(files):
                key = self.key_of(path)
                if not key:
                    yield (ALL, index), Sum(b"", 1, [f"{path}: --by does not match this path"])
                    continue
                name = f"input-{number}"
                Path(folder, name).write_bytes(content)
                paths[name] = path
                names_by_key[key].append(name)
            for key, names in names_by_key.items():
                pprof, warnings = self.run_prof(folder, names, ["--keep-going", *self.options])
                result = Sum(pprof, len(names))
                for warning in warnings:
                    told = re.sub(r"input-\d+", lambda name: paths[name[0]], warning, count=1)
                    if warning.startswith("skipped input-"):
                        result.bad_files.append(told.removeprefix("skipped "))
                    else:
                        result.warnings.append(told)
                yield (key, index), result

    def add_sums(self, placed: Iterable[tuple[int, Sum]]) -> Sum:
        # In order, so that the result does not depend on which executor finished first.
        sums = [each for _, each in sorted(placed, key=lambda pair: pair[0])]
        result = Sum(
            file_count=sum(each.file_count for each in sums),
            bad_files=[file for each in sums for file in each.bad_files],
            warnings=[warning for each in sums for warning in each.warnings],
        )
        with tempfile.TemporaryDirectory() as folder:
            names = [f"sum-{number}" for number, each in enumerate(sums) if each.pprof]
            for name, pprof in zip(names, (each.pprof for each in sums if each.pprof)):
                Path(folder, name).write_bytes(pprof)
            if names:
                result.pprof, warnings = self.run_prof(folder, names, [])
                result.warnings += warnings
        return result


def list_files(spark: SparkSession, inputs: str, partitions: int | None) -> DataFrame:
    # By default Spark counts 4 MB for each file, and a partition would get only a few dozen.
    spark.conf.set("spark.sql.files.openCostInBytes", "64k")
    # By default it also starts a task for each path that it lists.
    listing_tasks = 4 * spark.sparkContext.defaultParallelism
    spark.conf.set("spark.sql.sources.parallelPartitionDiscovery.parallelism", listing_tasks)
    if partitions:
        spark.conf.set("spark.sql.files.minPartitionNum", partitions)
    return spark.read.load(inputs, format="binaryFile", recursiveFileLookup=True)


def find_empty_files(table: DataFrame) -> set[str]:
    """Spark lists a file of no bytes, but makes no row of it."""
    with_rows = table.select(input_file_name()).collect()
    return set(table.inputFiles()).difference(row[0] for row in with_rows)


def read_files(table: DataFrame) -> RDD[tuple[str, bytes]]:
    rows = table.select("path", "content").rdd
    return rows.map(lambda row: (unquote(row.path), bytes(row.content)))


def merge(job: Job, files: RDD[tuple[str, bytes]]) -> dict[str, Sum]:
    sums = files.mapPartitionsWithIndex(job.sum_partition)
    width = files.getNumPartitions()
    while True:
        width = -(-width // FAN_IN)
        sums = (
            sums.map(lambda item: ((item[0][0], item[0][1] // FAN_IN), (item[0][1], item[1])))
            .groupByKey(max(width, files.context.defaultParallelism))
            .mapValues(job.add_sums)
        )
        if width <= 1:
            return {key: each for (key, _), each in sums.collect()}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--prof", required=True, type=Path, help="the program for the executors")
    parser.add_argument("--by", metavar="RE", help="one sum for each text that RE finds in a path")
    parser.add_argument("--partitions", type=int, help="about this many, or more")
    parser.add_argument("--strict", action="store_true", help="fail if any file is bad")
    parser.add_argument("inputs", help="a folder or glob, in any file system that Spark knows")
    parser.add_argument("output", type=Path, help="a folder on this machine")
    parser.add_argument("options", nargs=argparse.REMAINDER, help="for prof, such as --metric cpu")
    return parser.parse_args()


def main() -> int:
    arguments = parse_arguments()
    with SparkSession.builder.appName("prof merge").getOrCreate() as spark:
        spark.sparkContext.addFile(str(arguments.prof.resolve()))
        job = Job(arguments.prof.resolve().name, arguments.options, arguments.by)
        table = list_files(spark, arguments.inputs, arguments.partitions)
        sums = merge(job, read_files(table))
        empty_files = [f"{unquote(path)}: it is empty" for path in find_empty_files(table)]

    file_count = len(empty_files) + sum(each.file_count for each in sums.values())
    bad_files = sorted(empty_files + [file for each in sums.values() for file in each.bad_files])
    for warning in sorted({warning for each in sums.values() for warning in each.warnings}):
        print(f"warning: {warning}")
    for file in bad_files:
        print(f"bad file: {file}")
    print(f"{file_count} files, {len(bad_files)} bad")
    if (arguments.strict and bad_files) or not any(each.pprof for each in sums.values()):
        print("Nothing was written.")
        return 2

    arguments.output.mkdir(parents=True, exist_ok=True)
    for key, each in sums.items():
        if each.pprof:
            (arguments.output / f"{quote(key, safe='')}.pb.gz").write_bytes(each.pprof)
    return 0


if __name__ == "__main__":
    sys.exit(main())
