package engine

import (
	"bytes"
	"context"
	"image"
	"image/draw"
	"image/jpeg"
	"slices"

	"errand/internal/data/picture"
	"errand/internal/page/view"
	"errand/internal/workflow"
	"errand/internal/workflow/library"
)

// targetPicture is the size in pixels of the picture of a step's target.
var targetPicture = image.Pt(420, 150)

// Aimed keeps a picture of a step's target in the person's own workflow, if there is none yet. Only a rehearsal and a run
// that is illustrated anyway take the time.
func (r runRecorder) Aimed(step *workflow.Step, e *view.Element) {
	if r.plan == nil || r.plan.Entries[0].Origin != library.Own || !r.options.Illustrated && r.options.scratch == "" {
		return
	}
	if !slices.Contains(slices.Collect(r.plan.Steps.All()), step) { // it is a callee's
		return
	}
	if kept, _ := r.engine.Library.Picture(r.ctx, r.plan.Ref(), step.Target); len(kept) == 0 {
		r.keepPictureOf(r.ctx, r.plan.Ref(), step.Target, e)
	}
}

// keepPictureOf does nothing if the element is out of sight. A step is only shown without its picture then.
func (s *Session) keepPictureOf(ctx context.Context, ref string, target *view.Description, e *view.Element) {
	page := s.skills.Page()
	if page == nil {
		return
	}
	if e = page.At(e.Whole()); e == nil {
		return
	}
	taken := s.skills.Snap(ctx, false)
	if taken == nil {
		return
	}
	whole, err := jpeg.Decode(bytes.NewReader(<-taken))
	if err != nil {
		return
	}
	box := page.Box(e, float64(whole.Bounds().Dx()))
	if cut := cutOut(whole, image.Rect(int(box.X), int(box.Y), int(box.X+box.W), int(box.Y+box.H))); cut != nil {
		_ = s.engine.Library.KeepPicture(ctx, ref, target, cut) // the run's own record reports a database that fails
	}
}

// cutOut is a JPEG of an area with a frame and its surroundings, or nil if the picture does not show its middle.
func cutOut(whole image.Image, area image.Rectangle) []byte {
	middle := area.Min.Add(area.Max).Div(2)
	if !middle.In(whole.Bounds()) {
		return nil
	}
	corner := middle.Sub(targetPicture.Div(2))
	corner.X = min(corner.X, area.Min.X-targetPicture.X/6) // a wide field's label stands at its start
	last := whole.Bounds().Max.Sub(targetPicture)
	corner = image.Pt(max(0, min(corner.X, last.X)), max(0, min(corner.Y, last.Y)))
	cut := image.NewRGBA(image.Rectangle{corner, corner.Add(targetPicture)}.Intersect(whole.Bounds()))
	draw.Draw(cut, cut.Rect, whole, corner, draw.Src)
	picture.Outline(cut, area.Inset(-4), 3)
	var out bytes.Buffer
	_ = jpeg.Encode(&out, cut, &jpeg.Options{Quality: 80}) // a buffer takes it all
	return out.Bytes()
}
