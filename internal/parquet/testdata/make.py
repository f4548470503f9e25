"""Writes the test files with pyarrow, in each layout that the reader supports."""
import pyarrow as pa
import pyarrow.parquet as pq

n = range(100)
table = pa.table({
    "double": [i / 8 for i in n],
    "float": pa.array([i / 4 for i in n], pa.float32()),
    "int": [i % 7 - 3 for i in n],
    "unsigned": pa.array([4_000_000_000 + i for i in n], pa.uint32()),
    "flag": [i % 3 == 0 for i in n],
    "gaps": [None if i % 5 == 0 else float(i) for i in n],
    "constant": [2.5 for _ in n],
})
small = {"store_schema": False, "write_statistics": False}
pq.write_table(table, "default.parquet", **small)
pq.write_table(table, "gzip.parquet", compression="gzip", row_group_size=64, version="2.4", **small)
pq.write_table(table, "v2.parquet", compression="zstd", data_page_version="2.0", use_dictionary=False,
               column_encoding={"double": "BYTE_STREAM_SPLIT", "int": "DELTA_BINARY_PACKED"},
               data_page_size=1, write_batch_size=40, **small)
for codec in "lz4", "brotli":
    pq.write_table(table, codec + ".parquet", compression=codec, **small)
odd = {"when": pa.array([0], pa.timestamp("ns")), "label": ["a"], "none": [None]}
pq.write_table(pa.table(odd), "text.parquet", **small)
