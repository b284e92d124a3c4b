package cli_test

import (
	"fmt"
	"net/http"
	"testing"

	"golang.org/x/sys/unix"

	"errand/internal/rig"
	"errand/internal/service/jobs"
)

func TestAFullDiskLosesNoRunOfTheService(t *testing.T) {
	t.Parallel()
	p, site := personOn(t, ""), rig.NewSite(t, map[string]string{"/": guestBook})
	p.write("workflows/sign.yaml", signing(site.URL))
	_, address := p.serve()
	room := func(bytes uint64) {
		if err := unix.Prlimit(address.PID, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: bytes, Max: unix.RLIM_INFINITY}, nil); err != nil {
			t.Fatal(err)
		}
	}
	room(0)
	err := address.Call(t.Context(), http.MethodPost, "/api/runs", jobs.Job{Workflow: "sign", Params: map[string]any{"guest": "Refused"}}, nil)
	rig.Contains(t, fmt.Sprint(err), "cannot write the journal")
	p.run(0, "workflow", "run", "sign", "--set", "guest=Kept", "--allow", "send", "--detach")
	rig.Contains(t, fmt.Sprint(fetch[any](t, address, "runs")), "queued")
	room(unix.RLIM_INFINITY)
	p.run(0, "runs", "watch")
	p.sees(site, "Kept")
}
