package child

import (
	"errors"
	"os"
	"os/exec"
)

type processGroup struct{}

func startInGroup(*exec.Cmd, string) (processGroup, error) {
	return processGroup{}, errors.New("an extension can start no program")
}

func (processGroup) kill() {}

func interrupt(*os.Process) {}
