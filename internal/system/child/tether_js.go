package child

import (
	"errors"
	"os"
	"os/exec"
)

type tether struct{}

func startTethered(*exec.Cmd, string) (tether, error) {
	return tether{}, errors.New("an extension can start no program")
}

func (tether) cut() {}

func interrupt(*os.Process) {}
