package audit

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"errand/internal/page/trace"
	"errand/internal/page/view"
	"errand/internal/store"
)

// maxCaptionPart bounds each text in a caption, in characters. The timeline has them whole.
const maxCaptionPart = 160

// frame is one moment of a run's film.
type frame struct {
	Picture *still
	// Earlier is true if Picture is that of a frame before, since this one has none.
	Earlier bool
	Seconds float64
	Caption string
	// Place is the page's title and address.
	Place string
	// Outcome is empty if there is nothing to add. Class is one of the report's for statuses.
	Outcome, Class string
}

// filmOf is nil for a run with no picture. Every text in it comes from the journal, which is masked.
func filmOf(run store.Summary, entries []store.Entry, stills map[string]*still) []frame {
	if len(stills) == 0 {
		return nil
	}
	var frames []frame
	for _, entry := range inOrderOfEnding(entries) {
		frames = append(frames, framesOf(entry, run.Started, stills)...)
	}
	ending := frame{Picture: stills[run.Screenshot], Seconds: run.Seconds, Caption: "The end", Outcome: run.Status, Class: run.Status}
	if words := cmp.Or(run.Error, run.Answer); words != "" {
		ending.Outcome += ": " + view.Inline(words, maxCaptionPart)
	}
	frames = append(frames, ending)
	for i := 1; i < len(frames); i++ {
		if frames[i].Picture == nil && frames[i-1].Picture != nil {
			frames[i].Picture, frames[i].Earlier = frames[i-1].Picture, true
		}
	}
	return frames
}

// inOrderOfEnding lists the calls to tools. One that makes others, as for the rows of a list, comes after them.
func inOrderOfEnding(entries []store.Entry) (ordered []store.Entry) {
	var open []store.Entry
	closeLatest := func() {
		ordered, open = append(ordered, open[len(open)-1]), open[:len(open)-1]
	}
	for _, entry := range entries {
		if entry.Kind != store.KindTool {
			continue
		}
		for len(open) > 0 && !endOf(open[len(open)-1]).After(entry.Started) {
			closeLatest()
		}
		open = append(open, entry)
	}
	for len(open) > 0 {
		closeLatest()
	}
	return ordered
}

func endOf(entry store.Entry) time.Time {
	return entry.Started.Add(time.Duration(entry.Seconds * float64(time.Second)).Round(time.Millisecond))
}

// framesOf gives a call one frame, and one more for each picture from before its last.
func framesOf(entry store.Entry, begun time.Time, stills map[string]*still) (frames []frame) {
	var did trace.Trace
	_ = json.Unmarshal([]byte(entry.Trace), &did) // a call that did not reach the browser has none
	final := frame{Seconds: endOf(entry).Sub(begun).Seconds(), Caption: captionOf(entry, did)}
	final.Outcome, final.Class = outcomeOf(entry, did)
	final.Place = view.Inline(strings.Trim(did.Title+" · "+cmp.Or(did.To, did.From), " ·"), maxCaptionPart)
	for i, path := range entry.Pictures {
		switch {
		case i == len(entry.Pictures)-1:
			final.Picture = stills[path]
		case stills[path] != nil:
			frames = append(frames, frame{
				Picture: stills[path], Seconds: entry.Started.Sub(begun).Seconds(),
				Caption: "Next: " + final.Caption, Place: view.Inline(did.From, maxCaptionPart),
			})
		}
	}
	return append(frames, final)
}

// captionOf says what a call did, as in `Type "Ann" into textbox "Name"`.
func captionOf(entry store.Entry, did trace.Trace) string {
	var args struct {
		URL, Text, Key, Target string
		Values                 []string
	}
	_ = json.Unmarshal([]byte(entry.Input), &args) // an argument of another type is left out
	var targets []string
	for _, target := range did.Targets {
		targets = append(targets, target.String())
	}
	target := view.Inline(cmp.Or(strings.Join(targets, ", "), args.Target), maxCaptionPart)
	value := view.Inline(cmp.Or(args.URL, args.Text, args.Key, strings.Join(args.Values, ", ")), maxCaptionPart)

	var caption string
	switch name := strings.TrimPrefix(entry.Name, "browser_"); name {
	case "navigate":
		caption = "Open " + value
	case "type":
		caption = fmt.Sprintf(`Type "%s" into %s`, value, cmp.Or(target, "the page"))
	case "select_option":
		caption = fmt.Sprintf(`Choose "%s" in %s`, value, target)
	default:
		words := strings.Fields(strings.ReplaceAll(name, "_", " ") + " " + target + " " + value)
		caption = capitalized(strings.Join(words, " "))
	}
	if entry.Row != "" {
		caption += fmt.Sprintf(` for the row "%s"`, view.Inline(entry.Row, maxCaptionPart))
	}
	return caption
}

func capitalized(text string) string {
	if text == "" || text[0] < 'a' || text[0] > 'z' {
		return text
	}
	return strings.ToUpper(text[:1]) + text[1:]
}

func outcomeOf(entry store.Entry, did trace.Trace) (outcome, class string) {
	switch {
	case !entry.Finished:
		return "This call did not finish.", "caution"
	case entry.Error != "":
		return "failed: " + view.Inline(entry.Error, maxCaptionPart), "failed"
	case did.Run != 0:
		return fmt.Sprintf("Its steps are in the report of run %d.", did.Run), "soft"
	case len(entry.Writes) > 0:
		write := entry.Writes[len(entry.Writes)-1]
		return fmt.Sprintf("%s: %s", write.Outcome, view.Inline(write.Proof, maxCaptionPart)), string(write.Outcome)
	}
	return "", ""
}
