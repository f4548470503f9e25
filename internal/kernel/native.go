package kernel

type text struct{}

type context struct{}

func nativeBackends() []Backend { return nil }

func (k *Kernel) generate(Backend) bool { return false }

func (m *Machine) execute(*stage, *runner, int, int) {}
