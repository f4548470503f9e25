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
	function *graph.Function

	mutex                 sync.Mutex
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

func (v *variant) prepare(f *graph.Function) *kernel.Program {
	if v.program == nil {
		v.program, v.kernels = v.fuse(f), map[int]*kernel.Kernel{}
	}
	return v.program
}

func (c *compiled) newMachine(v *variant, lanes int) *kernel.Machine {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if program := v.prepare(c.function); v.kernels[lanes] == nil {
		v.kernels[lanes] = program.Compile(lanes)
	}
	return v.kernels[lanes].NewMachine()
}

// cost returns roughly the number of operations in a gradient.
func (c *compiled) cost() int {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return max(1, c.gradient.prepare(c.function).Cost())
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
