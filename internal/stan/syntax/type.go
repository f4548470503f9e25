package syntax

// A Type is a type as it is written. In the signature of a function every size is nil, so
// len(Dims) is always the number of array dimensions.
type Type struct {
	Pos
	Kind  Kind
	Dims  []Expr  // the sizes of the array, outermost first
	Sizes []Expr  // between the brackets after the kind, as written: cov_matrix[K] has one
	Elems []*Type // the members of a tuple

	Lower, Upper, Offset, Multiplier Expr // nil where absent
}

// A Kind is the keyword of a type.
type Kind uint8

// The kinds. The parser refuses the complex ones.
const (
	Int Kind = iota
	Real
	Vector
	RowVector
	Matrix
	Tuple
	Ordered
	PositiveOrdered
	Simplex
	UnitVector
	SumToZeroVector
	SumToZeroMatrix
	CholeskyFactorCorr
	CholeskyFactorCov
	CorrMatrix
	CovMatrix
	ColumnStochasticMatrix
	RowStochasticMatrix
)

var kinds = [...]struct {
	name               string
	base               Kind
	minSizes, maxSizes int
}{
	Int:                    {"int", Int, 0, 0},
	Real:                   {"real", Real, 0, 0},
	Vector:                 {"vector", Vector, 1, 1},
	RowVector:              {"row_vector", RowVector, 1, 1},
	Matrix:                 {"matrix", Matrix, 2, 2},
	Tuple:                  {"tuple", Tuple, 0, 0},
	Ordered:                {"ordered", Vector, 1, 1},
	PositiveOrdered:        {"positive_ordered", Vector, 1, 1},
	Simplex:                {"simplex", Vector, 1, 1},
	UnitVector:             {"unit_vector", Vector, 1, 1},
	SumToZeroVector:        {"sum_to_zero_vector", Vector, 1, 1},
	SumToZeroMatrix:        {"sum_to_zero_matrix", Matrix, 2, 2},
	CholeskyFactorCorr:     {"cholesky_factor_corr", Matrix, 1, 1},
	CholeskyFactorCov:      {"cholesky_factor_cov", Matrix, 1, 2},
	CorrMatrix:             {"corr_matrix", Matrix, 1, 1},
	CovMatrix:              {"cov_matrix", Matrix, 1, 1},
	ColumnStochasticMatrix: {"column_stochastic_matrix", Matrix, 2, 2},
	RowStochasticMatrix:    {"row_stochastic_matrix", Matrix, 2, 2},
}

// String returns the keyword.
func (k Kind) String() string { return kinds[k].name }

// Base returns the kind without its constraint: Vector for Simplex. A matrix that is written
// with one size is square.
func (k Kind) Base() Kind { return kinds[k].base }
