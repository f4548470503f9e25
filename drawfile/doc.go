// Package drawfile reads and writes files of draws.
//
// [Read] takes wide and long tables, as text or Parquet, NumPy's arrays, CmdStan's CSV and CODA's
// files. [Write] writes a table of draws, a [Writer] streams any number of rows, and [WriteCmdStan]
// writes what Stan's tools read. Numbers read back exactly.
//
// Reading has two steps. The reader of a format, in the files read_*.go, gives a sheet: the columns
// as it finds them. Then the sheet is tidied, whatever its format was: its numbering is taken out,
// chains that stand side by side are stacked, and a long table is widened.
package drawfile
