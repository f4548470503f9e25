package model

import (
	"sync"

	"github.com/carlo-mc/carlo/internal/fuse"
	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/kernel"
	"github.com/carlo-mc/carlo/mcmc"
)

// compiled holds the kernels of one function, each made when it is first needed.
type compiled struct {
	// vast marks a graph that is too large to keep. It is given up to the first program that is
	// made of it, so a log density is then had from the kernel of its gradient.
	vast bool

	mutex                 sync.Mutex
	function              *graph.Function
	sum, gradient, values variant
}

// A variant is one program, with its kernel for each number of lanes.
type variant struct {
	fuse    func(*graph.Function) *kernel.Program
	program *kernel.Program
	kernels map[int]*kernel.Kernel
}

func newCompiled(f *graph.Function) *compiled {
	return &compiled{function: f, sum: variant{fuse: fuse.Sum}, gradient: variant{fuse: fuse.Gradient}, values: variant{fuse: fuse.Values}}
}

func (c *compiled) prepare(v *variant) *kernel.Program {
	if f := c.function; v.program == nil {
		if c.vast {
			c.function = nil
		}
		v.program, v.kernels = v.fuse(f), map[int]*kernel.Kernel{}
	}
	return v.program
}

func (c *compiled) newMachine(v *variant, lanes int) *kernel.Machine {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if program := c.prepare(v); v.kernels[lanes] == nil {
		v.kernels[lanes] = program.Compile(lanes)
	}
	return v.kernels[lanes].NewMachine()
}

// cost returns roughly the number of operations in a gradient.
func (c *compiled) cost() int {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return max(1, c.prepare(&c.gradient).Cost())
}

func (c *compiled) newDensity(lanes int) mcmc.Evaluator {
	m := c.newMachine(&c.sum, lanes)
	return func(x, logDensity, _ []float64) error {
		m.Run(1, x, logDensity)
		return nil
	}
}

func (c *compiled) newGradient(lanes int) mcmc.Evaluator {
	m := c.newMachine(&c.gradient, lanes)
	return func(x, logDensity, gradient []float64) error {
		m.Run(1, x, logDensity, gradient)
		return nil
	}
}

// newValues returns a machine whose arguments are the inputs and the outputs, a row each.
func (c *compiled) newValues(lanes int) *kernel.Machine { return c.newMachine(&c.values, lanes) }
