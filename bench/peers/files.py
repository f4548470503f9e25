"""Times files on one thread: `draws FILE` reads and rewrites it, and `data FILE` makes and reads it.

Where pandas and pyarrow can both do the work, the quicker counts. pandas writes CSV ten times more
slowly than pyarrow, so that is left out.
"""

import json
import os
import sys

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute
import pyarrow.csv
import pyarrow.parquet

from timing import seconds

pa.set_cpu_count(1)
pa.set_io_thread_count(1)
kind, path = sys.argv[1:]
extension = os.path.splitext(path)[1]


def read_csv():
    return pa.csv.read_csv(path, pa.csv.ReadOptions(use_threads=False))


def time_draws():
    read, write = {
        ".csv": (read_csv, pa.csv.write_csv),
        ".parquet": (
            lambda: pa.parquet.ParquetFile(path).read(use_threads=False),
            lambda table, to: pa.parquet.write_table(table, to, compression="none", use_dictionary=False, write_statistics=False),
        ),
        ".npy": (  # to and from a column for each variable, as Carlo and the other formats have them
            lambda: np.ascontiguousarray(np.moveaxis(np.load(path), -1, 0)),
            lambda columns, to: np.save(to, np.ascontiguousarray(np.moveaxis(columns, 0, -1))),
        ),
    }[extension]
    contents = read()

    def rewrite():
        os.remove(path)
        write(contents, path)

    reading = seconds(read)
    if extension == ".csv":
        reading = min(reading, seconds(lambda: pd.read_csv(path)))
    return {"read": reading, "write": seconds(rewrite)}


def time_data():
    random, rows = np.random.default_rng(1), 10**6
    columns = {"x": random.normal(size=rows).round(6), "y": random.normal(size=rows), "group": random.integers(1, 100, rows)}
    if extension == ".csv":
        pa.csv.write_csv(pa.table(columns), path)
        return {"read": min(seconds(read_csv), seconds(lambda: pd.read_csv(path)))}
    lists = {name: pa.compute.binary_join(pa.ListArray.from_arrays([0, rows], pa.array(values).cast(pa.string())), ", ")[0].as_py() for name, values in columns.items()}
    with open(path, "w") as file:
        if extension == ".json":
            file.write("{" + ", ".join(f'"{name}": [{text}]' for name, text in lists.items()) + "}")
        else:
            file.writelines(f"{name} <- c({text})\n" for name, text in lists.items())

    def read_lists():  # as bare lists of numbers, which is the least that a reader must do
        return [np.fromstring(text, sep=",") for text in lists.values()]

    def read_json():
        with open(path) as file:
            return json.load(file)

    return {"read": min(seconds(read) for read in ([read_lists, read_json] if extension == ".json" else [read_lists]))}


print(json.dumps(time_draws() if kind == "draws" else time_data()))
