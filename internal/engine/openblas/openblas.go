// Package openblas makes gonum multiply matrices with the OpenBLAS that OpenCV
// loads anyway. That is several times faster, and starts no goroutines that
// would compete with live video.
package openblas

/*
#cgo LDFLAGS: -lcblas

// The environment has the library but not its header.
void cblas_sgemm(int, int, int, int, int, int, float, const float *, int, const float *, int, float, float *, int);
void cblas_dgemm(int, int, int, int, int, int, double, const double *, int, const double *, int, double, double *, int);
void openblas_set_num_threads(int);
*/
import "C"

import (
	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas32"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/blas/gonum"
	"gonum.org/v1/gonum/lapack/lapack64"
)

// Install routes gonum's matrix products and symmetric eigenproblems to OpenBLAS. It must be called before any goroutine uses gonum.
func Install() {
	C.openblas_set_num_threads(1)
	blas32.Use(implementation{})
	blas64.Use(implementation{})
	lapack64.Use(solvers{})
}

type implementation struct{ gonum.Implementation }

// The values of the CBLAS enumerations.
const (
	rowMajor = 101
	noTrans  = 111
	trans    = 112
)

func transpose(t blas.Transpose) C.int {
	if t == blas.NoTrans {
		return noTrans
	}
	return trans
}

func (i implementation) Sgemm(ta, tb blas.Transpose, m, n, k int, alpha float32, a []float32, lda int, b []float32, ldb int, beta float32, c []float32, ldc int) {
	if m <= 1 || n == 0 || k == 0 { // for one row, OpenBLAS's copying of the matrices costs more than it saves
		i.Implementation.Sgemm(ta, tb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
		return
	}
	C.cblas_sgemm(rowMajor, transpose(ta), transpose(tb), C.int(m), C.int(n), C.int(k), C.float(alpha),
		(*C.float)(&a[0]), C.int(lda), (*C.float)(&b[0]), C.int(ldb), C.float(beta), (*C.float)(&c[0]), C.int(ldc))
}

func (i implementation) Dgemm(ta, tb blas.Transpose, m, n, k int, alpha float64, a []float64, lda int, b []float64, ldb int, beta float64, c []float64, ldc int) {
	if m == 0 || n == 0 || k == 0 {
		i.Implementation.Dgemm(ta, tb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
		return
	}
	// OpenBLAS's AVX2 kernel crashes on a longer sum when it is chosen on a processor with AVX-512.
	const longest = 256
	stepA, stepB := 1, ldb
	if ta != blas.NoTrans {
		stepA = lda
	}
	if tb != blas.NoTrans {
		stepB = 1
	}
	for from := 0; from < k; from, beta = from+longest, 1 {
		C.cblas_dgemm(rowMajor, transpose(ta), transpose(tb), C.int(m), C.int(n), C.int(min(k-from, longest)), C.double(alpha),
			(*C.double)(&a[from*stepA]), C.int(lda), (*C.double)(&b[from*stepB]), C.int(ldb), C.double(beta), (*C.double)(&c[0]), C.int(ldc))
	}
}
