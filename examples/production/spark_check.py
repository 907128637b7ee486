"""Checks a log with Spark: spark-submit spark_check.py CONTRACT LOGS [flags for `decguard merge`]

Each partition is piped through `decguard check --partial`, and the driver merges the tallies.
Executors need node, decguard and the contract at the same paths as the driver.
"""

import os
import shlex
import subprocess
import sys

from py4j.protocol import Py4JJavaError
from pyspark import SparkContext

contract, logs, *merge_flags = sys.argv[1:]
check = ["decguard", "check", os.path.abspath(contract), "--dataset", "-", "--partial", "--format", "json"]

with SparkContext(appName="decguard check") as spark:
    lines = spark.textFile(logs, minPartitions=8)
    try:
        # Without checkCode, Spark would drop a partition that holds a bad record and say nothing.
        partials = lines.pipe(shlex.join(check), env={"PATH": os.environ["PATH"]}, checkCode=True).collect()
    except Py4JJavaError as error:
        print(error, file=sys.stderr)
        sys.exit(2)  # 1 would mean that the model broke the contract.

merge = subprocess.run(["decguard", "merge", "-", *merge_flags], input="\n".join(partials), encoding="utf-8")
sys.exit(merge.returncode)
