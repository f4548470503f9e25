package diag

import (
	"math/bits"
	"sync"

	"gonum.org/v1/gonum/dsp/fourier"

	"github.com/carlo-mc/carlo/internal/kernel"
)

const (
	lagsAtOnce = 4
	lagLanes   = 16
	directLags = 1024 // up to here, summing lag by lag costs less than a Fourier transform
)

// lagProducts computes Σ x[i]·x[i+lag] over the half-chains of a series. Geyer's rule usually
// stops within a few lags, so they are summed directly and on demand.
type lagProducts struct {
	machine  *kernel.Machine
	sums     [lagsAtOnce * lagLanes]float64
	products [lagsAtOnce]float64
}

// lagKernel takes sums, x and x at each lag, and adds the products to the sums.
var lagKernel = sync.OnceValue(func() *kernel.Kernel {
	p := kernel.NewProgram()
	sums, x := p.Argument(), p.Argument()
	loop := p.Loop(kernel.Given)
	for k := range lagsAtOnce {
		shifted := loop.Load(p.Argument().Each(0, 1))
		loop.Accumulate(sums.At(k), loop.Load(x.Each(0, 1)), shifted)
	}
	return p.Compile(lagLanes)
})

// from returns the products at the given lag and at some that follow it.
func (l *lagProducts) from(lag int, s *series) []float64 {
	if lag >= directLags {
		return allProducts(s)[lag:]
	}
	if l.machine == nil {
		l.machine = lagKernel().NewMachine()
	}
	x := s.x[:cap(s.x)]
	at := func(k int) []float64 { return x[(lag+k)*s.width:] }
	clear(l.sums[:])
	l.machine.Run((len(s.x)-lag*s.width+lagLanes-1)/lagLanes, l.sums[:], x, at(0), at(1), at(2), at(3))
	for k := range l.products {
		l.products[k] = sum(l.sums[k*lagLanes:][:lagLanes])
	}
	return l.products[:]
}

// allProducts returns the products at every lag, as the transform of the power spectrum.
func allProducts(s *series) []float64 {
	size := 1 << bits.Len(uint(2*s.length-1))
	fft := fourier.NewFFT(size)
	half, spectrum, power := make([]float64, size), make([]complex128, size/2+1), make([]complex128, size/2+1)
	for h := range s.width {
		for i := range s.length {
			half[i] = s.x[i*s.width+h]
		}
		for i, z := range fft.Coefficients(spectrum, half) {
			power[i] += complex((real(z)*real(z)+imag(z)*imag(z))/float64(size), 0)
		}
	}
	return fft.Sequence(half, power)[:s.length]
}
