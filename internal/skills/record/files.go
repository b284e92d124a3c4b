package record

import "errand/internal/page/trace"

// noteFiles adds to a gesture's trace what has been downloaded or printed since the gesture before.
func (r *recording) noteFiles(t *trace.Trace) {
	_, t.Files = r.Context().News()
	t.Printed = len(r.Context().TakePrints()) > 0
	_, t.Downloading = r.Context().FilesToCome()
	t.Changed = t.Changed || t.Printed || len(t.Files) > 0
}
