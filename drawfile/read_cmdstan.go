package drawfile

import (
	"fmt"
	"strconv"
	"strings"
)

// cmdStanComments holds what CmdStan's comments say about the rows.
type cmdStanComments struct {
	settings map[string]string
	warmup   int // the rows above the end of adaptation
}

func (c *cmdStanComments) note(comment string, rowsAbove int) {
	if comment == "Adaptation terminated" {
		c.warmup = rowsAbove
	}
	key, value, _ := strings.Cut(comment, "=")
	switch key = strings.TrimSpace(key); key {
	case "stan_version_major", "method", "algorithm", "save_warmup", "num_warmup", "thin":
		if c.settings == nil {
			c.settings = map[string]string{}
		}
		c.settings[key], _, _ = strings.Cut(strings.TrimSpace(value), " ") // "(Default)" may follow
	}
}

// rowsToSkip counts the first rows that are not draws from the target.
func (c *cmdStanComments) rowsToSkip() (int, error) {
	if c.settings["stan_version_major"] != "" {
		switch method := c.settings["method"]; method {
		case "optimize", "diagnose", "log_prob": //nolint:misspell // CmdStan's spelling
			return 0, fmt.Errorf("it comes from CmdStan's method %s, which gives no draws", method)
		case "variational":
			return 1, nil // the mean of the approximation
		}
	}
	saved := c.settings["save_warmup"] == "1" || c.settings["save_warmup"] == "true"
	if c.warmup > 0 || !saved || c.settings["algorithm"] == "fixed_param" {
		return c.warmup, nil
	}
	// Nothing marks the end of warm-up: adaptation was off, or the run was cut short.
	warmup, _ := strconv.Atoi(c.settings["num_warmup"]) // 0 if it is missing
	thin, _ := strconv.Atoi(c.settings["thin"])
	thin = max(1, thin)
	return max(0, (warmup+thin-1)/thin), nil
}
