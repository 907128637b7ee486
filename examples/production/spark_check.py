"""Checks a log with Spark: spark-submit spark_check.py CONTRACT LOGS [flags for `decguard merge`]

Each partition is piped through `decguard check --partial`, and the driver merges the tallies.
Executors and the driver need `decguard` on their PATH, and the contract at the same path.
"""

import os
import shlex
import subprocess
import sys
import tempfile

from pyspark import SparkContext

contract, logs, *merge_flags = sys.argv[1:]
check = ["decguard", "check", os.path.abspath(contract), "--dataset", "-", "--partial", "--format", "json"]

with SparkContext(appName="decguard check") as spark:
    # Without checkCode, Spark would drop a partition that holds a bad record and say nothing.
    partials = spark.textFile(logs, minPartitions=8).pipe(shlex.join(check), checkCode=True).collect()

with tempfile.NamedTemporaryFile("w", encoding="utf-8", suffix=".jsonl") as parts:
    parts.writelines(f"{line}\n" for line in partials)
    parts.flush()
    sys.exit(subprocess.call(["decguard", "merge", parts.name, "--contract", contract, *merge_flags]))
