//go:build !linux

package jobs

func pageOutProgram() {}
