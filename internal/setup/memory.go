//go:build !js

package setup

import (
	"context"
	"fmt"

	"github.com/shirou/gopsutil/v4/mem"
)

// FittingHere lists the candidates that this machine can run.
func FittingHere(ctx context.Context) ([]Candidate, error) {
	memory, err := mem.VirtualMemoryWithContext(ctx)
	if err != nil {
		return nil, fmt.Errorf("cannot tell how much memory there is (%w): choose a model with `errand model pull`", err)
	}
	return Fitting(memory.Total), nil
}
