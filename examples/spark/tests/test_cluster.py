import ipaddress
from pathlib import Path

import psutil
from pyspark import SparkFiles

import demo
import oriel_spark
from timing import cluster_processes


def test_two_executors_each_import_their_own_shipped_copy(spark):
    def locate(_):
        shipped = SparkFiles.get("oriel_spark.zip")
        yield Path(oriel_spark.__file__).absolute(), Path(shipped).absolute()

    # A barrier stage runs its tasks at the same time, so each needs an executor of its own.
    places = spark.sparkContext.parallelize([], 2).barrier().mapPartitions(locate).collect()
    assert len({shipped for _, shipped in places}) == 2
    for imported, shipped in places:
        assert imported.is_relative_to(shipped)


def test_the_cluster_listens_on_the_loopback_address_alone(spark):
    spark.sparkContext.parallelize([], 2).count()
    addresses = [
        ipaddress.ip_address(connection.laddr.ip)
        for process in cluster_processes()
        for connection in process.net_connections()
        if connection.status == psutil.CONN_LISTEN
    ]
    assert addresses
    assert [address for address in addresses if not address.is_loopback] == []


def test_the_demo_agrees_with_one_process_through_parquet(spark, tmp_path, capsys):
    demo.run(100_000, tmp_path, runs=1)
    assert "100,000 rows equal one process's, exactly" in capsys.readouterr().out
